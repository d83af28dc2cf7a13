// An OpenCL device as a Device: three command queues, pooled memory, events and reductions.
#include "compute/device/opencl/opencl_device.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <numeric>

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/device/driver_advice.h"
#include "compute/device/event.h"
#include "compute/device/launch.h"
#include "compute/device/memory_pool.h"
#include "compute/device/opencl/opencl_program.h"
#include "compute/device/opencl/reduction_kernels.h"
#include "compute/device/program_cache.h"

namespace warpglass::opencl {
namespace {

/// OpenCL 1.2 hands out no addresses, so a Buffer holds the handle in place of one.
cl_mem handle_of(const void* memory) { return static_cast<cl_mem>(const_cast<void*>(memory)); }

// OpenCL has no library of reductions. Each thread reduces a part of the values, and the host combines the
// parts.

struct ReductionPlan {
  Size threads;
  Partition parts;
};

ReductionPlan plan_reduction(const Buffer<float>& values) {
  constexpr Index max_threads = 1 << 15;
  const auto count = static_cast<Index>(values.size());
  const bool on_cpu = values.device().processor() == Processor::cpu;
  const Index threads = std::clamp<Index>(count / (on_cpu ? 256 : 8), 1, max_threads);
  const Index iterations = (count + threads - 1) / threads;
  return {{static_cast<int>(threads), 1}, {count, on_cpu ? iterations : 1, on_cpu ? 1 : threads, iterations}};
}

double reduce_to_sum(const Buffer<float>& values) {
  const auto [threads, parts] = plan_reduction(values);
  Buffer<float> sums(values.device(), 2 * threads.count());
  OpenClKernel<partial_sums>::launch(values.device(), threads, parts, values.data(), sums.data());
  const std::vector<float> on_host = sums.download();
  return std::accumulate(on_host.begin(), on_host.end(), 0.0);
}

Interval reduce_to_range(const Buffer<float>& values, const Buffer<float>* mask) {
  const auto [threads, parts] = plan_reduction(values);
  Buffer<float> ranges(values.device(), 2 * threads.count());
  OpenClKernel<partial_ranges>::launch(values.device(), threads, parts, values.data(),
                                       (mask != nullptr ? *mask : values).data(),
                                       mask != nullptr ? 0 : -infinity(), ranges.data());
  const std::vector<float> on_host = ranges.download();
  Interval whole{infinity(), -infinity()};
  for (std::size_t i = 0; i < on_host.size(); i += 2)
    whole = {std::min<double>(whole.low, on_host[i]), std::max<double>(whole.high, on_host[i + 1])};
  return whole.low <= whole.high ? whole : Interval{};
}

void fill_with_zeros(cl_command_queue queue, cl_mem memory, std::size_t bytes, cl_event* done) {
  if (bytes == 0) return;
  const cl_uint zeros = 0;
  check(clEnqueueFillBuffer(queue, memory, &zeros, bytes % sizeof zeros == 0 ? sizeof zeros : 1, 0, bytes, 0,
                            nullptr, done),
        "clearing memory");
}

struct QueueState {
  CommandQueue queue;
  Memory scratch_word;  ///< Recording an event on this queue clears it.
};
using Queues = std::array<QueueState, 3>;  ///< In the order of Queue's values.

class OpenClEvent final : public NativeEvent {
 public:
  explicit OpenClEvent(const Queues& queues) : queues_(&queues) {}

  /// Queues a tiny real command, since some drivers give a marker no time.
  void record(Queue queue) override {
    const QueueState& state = state_of(queue);
    cl_event event = nullptr;
    fill_with_zeros(state.queue.get(), state.scratch_word.get(), sizeof(cl_uint), &event);
    event_.reset(event);
    // Until its queue is flushed, a command may never start.
    check(clFlush(state.queue.get()), "recording an event");
  }

  [[nodiscard]] bool has_happened() const override {
    cl_int status = CL_COMPLETE;
    check(clGetEventInfo(event_.get(), CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr),
          "asking about an event");
    if (status < 0) check(status, "running kernels");
    return status == CL_COMPLETE;
  }

  void wait() const override {
    cl_event event = event_.get();
    check(clWaitForEvents(1, &event), "running kernels");
  }

  void make_wait(Queue queue) const override {
    cl_event event = event_.get();
    check(clEnqueueBarrierWithWaitList(state_of(queue).queue.get(), 1, &event, nullptr),
          "waiting for an event");
  }

  [[nodiscard]] std::chrono::duration<double> time_since(const NativeEvent& earlier) const override {
    return end_time() - dynamic_cast<const OpenClEvent&>(earlier).end_time();
  }

 private:
  [[nodiscard]] const QueueState& state_of(Queue queue) const {
    return queues_->at(static_cast<std::size_t>(queue));
  }

  [[nodiscard]] std::chrono::nanoseconds end_time() const {
    cl_ulong nanoseconds = 0;
    check(clGetEventProfilingInfo(event_.get(), CL_PROFILING_COMMAND_END, sizeof nanoseconds, &nanoseconds,
                                  nullptr),
          "reading a timer");
    return std::chrono::nanoseconds(nanoseconds);
  }

  const Queues* queues_;
  Event event_;
};

class OpenClDevice final : public Device {
 public:
  explicit OpenClDevice(const DeviceInfo& info)
      : Device(info),
        device_(opencl_handle(info)),
        context_(
            create<Context>("starting the device", clCreateContext, nullptr, 1, &device_, nullptr, nullptr)),
        queues_{make_queue(), make_queue(), make_queue()} {}
  OpenClDevice(const OpenClDevice&) = delete;
  OpenClDevice& operator=(const OpenClDevice&) = delete;
  ~OpenClDevice() override { clFinish(queue_of(Queue::solver)); }

  /// OpenCL does not say what other programs hold.
  [[nodiscard]] std::size_t free_bytes() const override {
    const std::size_t free = total_bytes_ - std::min<std::size_t>(total_bytes_, used_bytes_);
    return processor() == Processor::discrete_gpu ? free : std::min(free, free_host_bytes());
  }

  [[nodiscard]] bool has_double() const override {
    return device_info<cl_device_fp_config>(device_, CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
  }

  [[nodiscard]] int sm_count() const override {
    return static_cast<int>(device_info<cl_uint>(device_, CL_DEVICE_MAX_COMPUTE_UNITS));
  }

  void* allocate(std::size_t bytes) override {
    void* memory = pool_.take(bytes);
    if (memory == nullptr) {
      const bool is_tight = used_bytes_ + pool_.bytes() + bytes > total_bytes_ / 2;
      pool_.trim(is_tight ? 0 : MemoryPool::usual_capacity);
      memory = make_memory(bytes).release();
    }
    used_bytes_ += bytes;
    return memory;
  }

  void release(void* memory, std::size_t bytes) noexcept override {
    used_bytes_ -= bytes;
    pool_.keep(memory, bytes);
  }

  void zero(void* memory, std::size_t bytes) override {
    fill_with_zeros(queue_of(Queue::solver), handle_of(memory), bytes, nullptr);
  }

  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes == 0) return;
    check(clEnqueueCopyBuffer(queue_of(Queue::solver), handle_of(from), handle_of(to), 0, 0, bytes, 0,
                              nullptr, nullptr),
          "copying on the device");
  }
  void upload(void* memory, std::size_t offset, Bytes from, Queue queue) override {
    check(clEnqueueWriteBuffer(queue_of(queue), handle_of(memory), CL_TRUE, offset, from.size(), from.data(),
                               0, nullptr, nullptr),
          "copying to the device");
    check(clFinish(queue_of(queue)), "running kernels");
  }
  void download(const void* memory, std::size_t offset, std::span<std::byte> to, Queue queue) override {
    check(clEnqueueReadBuffer(queue_of(queue), handle_of(memory), CL_TRUE, offset, to.size(), to.data(), 0,
                              nullptr, nullptr),
          "copying from the device");
  }

  /// OpenCL has no word for pinning, but drivers pin a buffer that they allocate on the host.
  std::shared_ptr<void> allocate_pinned(std::size_t bytes) override {
    if (processor() != Processor::discrete_gpu) return nullptr;
    cl_int status = CL_SUCCESS;
    const std::shared_ptr<_cl_mem> buffer =
        Memory(clCreateBuffer(context_.get(), CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, &status));
    if (status != CL_SUCCESS) return nullptr;
    cl_command_queue queue = queue_of(Queue::upload);
    void* const mapped = clEnqueueMapBuffer(queue, buffer.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                            bytes, 0, nullptr, nullptr, &status);
    if (status != CL_SUCCESS) return nullptr;
    return {mapped, [buffer, queue, owner = shared_from_this()](void* memory) {
              clEnqueueUnmapMemObject(queue, buffer.get(), memory, 0, nullptr, nullptr);
              clFinish(queue);
            }};
  }

  void finish() override { check(clFinish(queue_of(Queue::solver)), "running kernels"); }

  std::unique_ptr<NativeEvent> make_event() override { return std::make_unique<OpenClEvent>(queues_); }

  double sum(const Buffer<float>& values) override { return reduce_to_sum(values); }
  Interval range(const Buffer<float>& values, const Buffer<float>* mask) override {
    return reduce_to_range(values, mask);
  }

  std::shared_ptr<Program> compile(const std::string& source) override {
    return programs_.find(
        source, [&] { return build_program(*this, context_.get(), queue_of(Queue::solver), source); });
  }

 private:
  [[nodiscard]] cl_command_queue queue_of(Queue queue) const {
    return queues_.at(static_cast<std::size_t>(queue)).queue.get();
  }

  /// Profiling gives the queue's events their times.
  [[nodiscard]] QueueState make_queue() const {
    return {create<CommandQueue>("making a queue", clCreateCommandQueue, context_.get(), device_,
                                 cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE}),
            make_memory(sizeof(cl_uint))};
  }

  [[nodiscard]] Memory make_memory(std::size_t bytes) const {
    cl_int status = CL_SUCCESS;
    Memory memory(clCreateBuffer(context_.get(), CL_MEM_READ_WRITE, bytes, nullptr, &status));
    if (status == CL_INVALID_BUFFER_SIZE) {
      const auto max_bytes =
          static_cast<double>(device_info<cl_ulong>(device_, CL_DEVICE_MAX_MEM_ALLOC_SIZE));
      throw DeviceError(Backend::opencl, DeviceError::Kind::out_of_memory,
                        formatted("this size needs an array of {}B, but OpenCL allows {}B on the {}",
                                  si_text(static_cast<double>(bytes)), si_text(max_bytes), name()));
    }
    check(status, "allocating memory");
    return memory;
  }

  cl_device_id device_;
  Context context_;
  Queues queues_;
  std::size_t total_bytes_ = device_info<cl_ulong>(device_, CL_DEVICE_GLOBAL_MEM_SIZE);
  std::atomic<std::size_t> used_bytes_ = 0;
  MemoryPool pool_{[](void* memory) { clReleaseMemObject(handle_of(memory)); }};
  ProgramCache programs_;
};

}  // namespace
}  // namespace warpglass::opencl

std::shared_ptr<warpglass::Device> warpglass::open_opencl_device(const DeviceInfo& info) {
  auto device = std::make_shared<opencl::OpenClDevice>(info);
  // A driver that is listed may still be half installed, so it must pass a small test.
  try {
    if (device->sum(Buffer<float>(*device, std::vector<float>{1, 2, 3})) != 6) {
      throw DeviceError(Backend::opencl, DeviceError::Kind::unusable,
                        formatted("OpenCL gives wrong answers on the {}. {}", info.name, opencl_advice()));
    }
  } catch (const CompileError& error) {
    opencl::throw_broken_compiler(error.log());
  }
  return device;
}
