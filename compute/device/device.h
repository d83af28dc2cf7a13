// Device: the one interface to a GPU or the CPU, which each back end implements.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "compute/base/geometry.h"
#include "compute/base/host_memory.h"
#include "compute/device/device_info.h"

namespace warpglass {

template <class T>
class Buffer;
class NativeEvent;

/// A device has three queues, which CUDA calls streams. Kernels run in order on `solver`. `display` reads
/// finished snapshots without waiting behind those kernels. `upload` fills buffers that no kernel is
/// using.
enum class Queue : std::uint8_t { solver, display, upload };

using Bytes = std::span<const std::byte>;

/// The 2D grid that runs a 3D one: its layers lie one after another along y, as they do in memory.
Size stacked_layers(Size3 threads);

/// Kernels compiled at run time.
class Program {
 public:
  virtual ~Program() = default;
  /// Queues a per-element kernel. `arguments` holds the bytes of each argument after the ThreadIndex.
  virtual void launch(std::string_view kernel, Size threads, std::span<const Bytes> arguments) = 0;
  /// Queues a per-element kernel whose first parameter is a ThreadIndex3.
  virtual void launch_3d(std::string_view kernel, Size3 threads, std::span<const Bytes> arguments);
  /// The most threads that a block of this __global__ kernel may have.
  [[nodiscard]] virtual int max_block_size(std::string_view /*kernel*/) { return 1024; }
  /// Queues a __global__ kernel. `arguments` holds the bytes of each of its arguments. Throws DeviceError if
  /// the block is larger than max_block_size().
  virtual void launch_blocks(std::string_view kernel, Size blocks, int block_size,
                             std::span<const Bytes> arguments) = 0;
};

/// Why the device cannot run a __global__ kernel in blocks of that size. It is empty if the device can.
std::string block_size_obstacle(const DeviceInfo& device, Program& program, std::string_view kernel,
                                int block_size);

/// A processor and its memory. Failures throw DeviceError. Buffers keep their device alive.
class Device : public std::enable_shared_from_this<Device> {
 public:
  explicit Device(DeviceInfo info);
  virtual ~Device() = default;

  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  [[nodiscard]] Backend backend() const { return info_.backend; }
  [[nodiscard]] Processor processor() const { return info_.processor; }
  [[nodiscard]] const std::string& name() const { return info_.name; }
  [[nodiscard]] virtual std::size_t free_bytes() const = 0;
  [[nodiscard]] virtual bool has_double() const { return true; }
  /// The number of streaming multiprocessors (SMs), which OpenCL calls compute units.
  [[nodiscard]] virtual int sm_count() const { return 1; }

  /// Throws InputError unless that much will fit here and on the host. Sizes are doubles, so that an
  /// absurd request cannot overflow into a modest one.
  void require_memory(double device_bytes, double host_bytes) const;

  // Buffer manages raw memory through these. Any thread may release memory, or copy on a queue other than the
  // solver's.
  virtual void* allocate(std::size_t bytes) = 0;
  virtual void release(void* memory, std::size_t bytes) noexcept = 0;
  virtual void zero(void* memory, std::size_t bytes) = 0;
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void upload(void* memory, std::size_t offset, Bytes from, Queue queue) = 0;
  virtual void download(const void* memory, std::size_t offset, std::span<std::byte> to, Queue queue) = 0;

  /// Allocates host memory that cannot be paged out, so that the GPU copies it directly, with no staging
  /// buffer. Returns null if this back end has no such memory, or not that much.
  virtual std::shared_ptr<void> allocate_pinned(std::size_t /*bytes*/) { return nullptr; }

  /// Waits for the solver's queue.
  virtual void finish() = 0;
  /// Calls `work`, waits for what it put on the solver's queue, and returns how long that took by the
  /// device's own clock.
  std::chrono::duration<double> time(const std::function<void()>& work);
  /// Only DeviceEvent, in event.h, calls this.
  virtual std::unique_ptr<NativeEvent> make_event() = 0;

  /// The sum in double, in an order that does not depend on the thread count.
  virtual double sum(const Buffer<float>& values) = 0;
  /// The range of the finite values; with a mask, of those where it is positive.
  virtual Interval range(const Buffer<float>& values, const Buffer<float>* mask) = 0;

  /// Captures the launches that `work` queues, as a CUDA graph, and returns a function that queues them all
  /// again for the cost of one. `work` must not allocate or wait. Other back ends return `work` itself.
  virtual std::function<void()> capture_graph(std::function<void()> work) { return work; }

  /// Calls `work` again and again while flag[0] is not zero. The work's kernels must clear it in the end. In
  /// a CUDA graph the GPU itself tests the flag, and `work` is called once, to record it. Anywhere else the
  /// host reads the flag before each round.
  virtual void repeat_while(const Buffer<int>& flag, const std::function<void()>& work);

  /// Compiles text in the dialect of portable.h, or finds it in a cache. The program has the kernels of that
  /// text and of the files that it includes directly. Throws CompileError if the text is wrong. Returns null
  /// on the CPU, which has no compiler.
  virtual std::shared_ptr<Program> compile(const std::string& source) = 0;

  /// Limits on the inner-loop iterations, of a few instructions each, that one launch should take in all and
  /// in one thread. A desktop freezes while its GPU runs a kernel, and its watchdog resets a GPU whose kernel
  /// takes seconds.
  [[nodiscard]] double max_work_per_launch() const;
  static constexpr double max_work_per_thread = 1 << 18;

  /// One of info().partners. A thread that has work for it holds the mutex, and opens it if it is null.
  struct Partner {
    std::mutex mutex;
    std::shared_ptr<Device> device;
  };
  [[nodiscard]] Partner& partner(std::size_t index) { return partners_.at(index); }

 private:
  DeviceInfo info_;
  std::vector<Partner> partners_;
};

}  // namespace warpglass
