// Events: marks in a device's queues, for ordering work between queues and for timing it.
#pragma once

#include <chrono>
#include <memory>

#include "compute/device/device.h"

namespace warpglass {

/// A back end's own event, such as a cudaEvent_t. Only DeviceEvent calls it, and it calls record() first.
class NativeEvent {
 public:
  virtual ~NativeEvent() = default;
  virtual void record(Queue queue) = 0;
  [[nodiscard]] virtual bool has_happened() const = 0;
  virtual void wait() const = 0;
  virtual void make_wait(Queue queue) const = 0;
  /// Both events have happened, and they belong to the same device.
  [[nodiscard]] virtual std::chrono::duration<double> time_since(const NativeEvent& earlier) const = 0;
};

/// An event happens when the device has done all the work that was queued before it was recorded. As in CUDA,
/// one that has never been recorded counts as having happened. It keeps its device alive.
class DeviceEvent {
 public:
  explicit DeviceEvent(Device& device);

  /// Puts the event at the end of a queue, in place of any earlier recording. It does not wait.
  void record(Queue queue = Queue::solver);

  /// Never waits.
  [[nodiscard]] bool has_happened() const;
  /// Blocks the calling thread until the event has happened.
  void wait() const;
  /// Holds back the work that is added to `queue` from now on, until the event has happened. The calling
  /// thread does not wait.
  void make_wait(Queue queue) const;

  /// Waits for both events, and returns the time between them by the device's clock. Both must have been
  /// recorded, on the same device.
  [[nodiscard]] std::chrono::duration<double> time_since(const DeviceEvent& earlier) const;

 private:
  std::shared_ptr<Device> device_;
  std::unique_ptr<NativeEvent> native_;
  bool is_recorded_ = false;
};

}  // namespace warpglass
