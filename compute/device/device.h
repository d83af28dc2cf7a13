#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "compute/core/geometry.h"

namespace warpglass {

template <class T>
class Buffer;

enum class Backend : std::uint8_t { cpu, cuda };
std::string_view name_of(Backend backend);

/// Kernels run in order on the solver's queue. The display's queue reads finished snapshots, and never
/// waits behind them.
enum class Queue : std::uint8_t { solver, display };

/// Kernels compiled at run time.
class Program {
 public:
  virtual ~Program() = default;
  /// `arguments` point to the kernel's arguments, starting with its Item. The launch may be rounded
  /// up along x, so the kernel checks its own bound.
  virtual void launch(const std::string& kernel, Size items, std::span<void*> arguments) = 0;
};

/// A processor and its memory. Failures throw RunError. Buffers keep their device alive.
class Device : public std::enable_shared_from_this<Device> {
 public:
  virtual ~Device() = default;

  [[nodiscard]] virtual Backend backend() const = 0;
  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual std::size_t free_bytes() const = 0;

  /// Throws InputError unless that much will fit here and on the host. Sizes are doubles, so that an
  /// absurd request cannot overflow into a modest one.
  void require_memory(double device_bytes, double host_bytes) const;

  // Raw memory, for Buffer. Any thread may release, or download on the display's queue.
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory, std::size_t bytes) noexcept = 0;
  virtual void zero(void* memory, std::size_t bytes) = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void upload(void* memory, std::size_t offset, std::span<const std::byte> from) = 0;
  virtual void download(const void* memory, std::size_t offset, std::span<std::byte> to, Queue queue) = 0;

  /// Waits for the solver's queue.
  virtual void finish() = 0;
  /// How long the device took over what `work` queued, by the device's own clock.
  virtual std::chrono::duration<double> time(const std::function<void()>& work) = 0;

  /// The sum in double, in an order that does not depend on the thread count.
  virtual double sum(const Buffer<float>& values) = 0;
  /// The range of the finite values; with a mask, of those where it is positive.
  virtual Interval range(const Buffer<float>& values, const Buffer<float>* mask) = 0;
  /// Queues result[0] = max(values), and does not wait for it.
  virtual void maximum(const Buffer<unsigned>& values, Buffer<unsigned>& result) = 0;

  /// Compiles text in the dialect of portable.h. Null on the CPU, which has no compiler.
  virtual std::shared_ptr<Program> compile(const std::string& source) = 0;
};

/// Throws RunError, with the remedy, if the back end cannot be used here.
std::shared_ptr<Device> open_device(Backend backend);

/// Processes that share a machine take its GPUs in turn. Call it on the thread that will use the GPU.
void take_turn_at_gpus(int turn);

/// CUDA if it works, else the CPU.
std::shared_ptr<Device> open_best_device();

/// What the host could still allocate, within the limits on this process.
std::size_t free_host_bytes();

}  // namespace warpglass
