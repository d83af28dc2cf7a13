// An NVIDIA GPU as a Device: a stream for each queue, pooled memory, events and CUDA graphs.
#include "compute/device/cuda/cuda_device.h"

#include <cuda_runtime_api.h>

#include "compute/base/format.h"
#include "compute/device/buffer.h"
#include "compute/device/cuda/cub_algorithms.h"
#include "compute/device/cuda/graph_loop.h"
#include "compute/device/cuda/owned.h"
#include "compute/device/event.h"
#include "compute/device/launch_log.h"
#include "compute/device/memory_pool.h"
#include "compute/device/program_cache.h"

namespace warpglass {
namespace {

constexpr int oldest_architecture = 75;

using cuda_handles::Graph;
using cuda_handles::Stream;

Stream make_stream(Queue queue) {
  int lowest_priority = 0;
  int highest_priority = 0;
  check_cuda(cudaDeviceGetStreamPriorityRange(&lowest_priority, &highest_priority), "starting the GPU");
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking,
                                          queue == Queue::display ? highest_priority : lowest_priority),
             "making a stream");
  return Stream(stream);
}

class CudaEvent final : public NativeEvent {
 public:
  /// The device must be the calling thread's current one.
  explicit CudaEvent(Device& device) : device_(&device) {
    cudaEvent_t event = nullptr;
    check_cuda(cudaEventCreate(&event), "making an event");
    event_.reset(event);
  }

  void record(Queue queue) override {
    check_cuda(cudaEventRecord(event_.get(), cuda_stream(*device_, queue)), "recording an event");
  }

  [[nodiscard]] bool has_happened() const override {
    const cudaError_t status = cudaEventQuery(event_.get());
    if (status == cudaErrorNotReady) {
      cudaGetLastError();  // This is no failure, and the next launch must not take it for one.
      return false;
    }
    check_cuda(status, "running kernels");
    return true;
  }

  void wait() const override { check_cuda(cudaEventSynchronize(event_.get()), "running kernels"); }

  void make_wait(Queue queue) const override {
    check_cuda(cudaStreamWaitEvent(cuda_stream(*device_, queue), event_.get(), 0), "waiting for an event");
  }

  [[nodiscard]] std::chrono::duration<double> time_since(const NativeEvent& earlier) const override {
    float milliseconds = 0;
    check_cuda(cudaEventElapsedTime(&milliseconds, dynamic_cast<const CudaEvent&>(earlier).event_.get(),
                                    event_.get()),
               "reading a timer");
    return std::chrono::duration<double, std::milli>(milliseconds);
  }

 private:
  Device* device_;
  cuda_handles::Event event_;
};

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(const DeviceInfo& info) : Device(info) {
    make_current();
    check_cuda(cudaGetDeviceProperties(&properties_, info.index), "asking about the GPU");
    solver_ = make_stream(Queue::solver);
    display_ = make_stream(Queue::display);
    upload_ = make_stream(Queue::upload);
  }

  [[nodiscard]] cudaStream_t stream(Queue queue = Queue::solver) const {
    make_current();
    if (queue == Queue::solver && loop_depth_ > 0) return loop_streams_[loop_depth_ - 1].get();
    return (queue == Queue::solver ? solver_ : (queue == Queue::upload ? upload_ : display_)).get();
  }
  [[nodiscard]] int sm_count() const override { return properties_.multiProcessorCount; }
  [[nodiscard]] int architecture() const { return 10 * properties_.major + properties_.minor; }

  [[nodiscard]] std::size_t free_bytes() const override { return unallocated_bytes() + pool_.bytes(); }

  void* allocate(std::size_t bytes) override {
    if (void* spare = pool_.take(bytes)) return spare;
    const bool is_tight = unallocated_bytes() < bytes + properties_.totalGlobalMem / 2;
    pool_.trim(is_tight ? 0 : MemoryPool::usual_capacity);
    void* memory = nullptr;
    check_cuda(cudaMalloc(&memory, bytes), "allocating GPU memory");
    return memory;
  }

  void release(void* memory, std::size_t bytes) noexcept override { pool_.keep(memory, bytes); }

  void zero(void* memory, std::size_t bytes) override {
    check_cuda(cudaMemsetAsync(memory, 0, bytes, stream()), "clearing GPU memory");
  }
  void copy(void* to, const void* from, std::size_t bytes) override {
    check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream()), "copying on the GPU");
  }
  void upload(void* memory, std::size_t offset, Bytes from, Queue queue) override {
    check_cuda(cudaMemcpyAsync(static_cast<char*>(memory) + offset, from.data(), from.size(),
                               cudaMemcpyHostToDevice, stream(queue)),
               "copying to the GPU");
    check_cuda(cudaStreamSynchronize(stream(queue)), "running kernels");
  }
  void download(const void* memory, std::size_t offset, std::span<std::byte> to, Queue queue) override {
    check_cuda(cudaMemcpyAsync(to.data(), static_cast<const char*>(memory) + offset, to.size(),
                               cudaMemcpyDeviceToHost, stream(queue)),
               "copying from the GPU");
    check_cuda(cudaStreamSynchronize(stream(queue)), "running kernels");
  }

  std::shared_ptr<void> allocate_pinned(std::size_t bytes) override {
    make_current();
    void* memory = nullptr;
    if (cudaHostAlloc(&memory, bytes, cudaHostAllocPortable) == cudaSuccess) return {memory, cudaFreeHost};
    cudaGetLastError();  // The next launch must not be blamed for this.
    return nullptr;
  }

  void finish() override { check_cuda(cudaStreamSynchronize(stream()), "running kernels"); }

  std::unique_ptr<NativeEvent> make_event() override {
    make_current();
    return std::make_unique<CudaEvent>(*this);
  }

  double sum(const Buffer<float>& values) override { return cuda_sum(values); }
  Interval range(const Buffer<float>& values, const Buffer<float>* mask) override {
    return cuda_range(values, mask);
  }

  std::function<void()> capture_graph(std::function<void()> work) override {
    if (LaunchLog::current() != nullptr) return work;
    check_cuda(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeRelaxed), "recording launches");
    const auto end_capture = [this] {
      cudaGraph_t graph = nullptr;
      cudaStreamEndCapture(solver_.get(), &graph);
      return Graph(graph);
    };
    try {
      work();
    } catch (const std::exception&) {
      end_capture();
      throw;
    }
    cudaGraphExec_t ready = nullptr;
    check_cuda(cudaGraphInstantiate(&ready, end_capture().get()), "recording launches");
    return [this, kept = std::shared_ptr<CUgraphExec_st>(ready, cudaGraphExecDestroy)] {
      check_cuda(cudaGraphLaunch(kept.get(), stream()), "repeating launches");
    };
  }

  void repeat_while(const Buffer<int>& flag, const std::function<void()>& work) override {
    cudaStreamCaptureStatus status{};
    check_cuda(cudaStreamIsCapturing(stream(), &status), "recording a loop");
    if (status == cudaStreamCaptureStatusNone) return Device::repeat_while(flag, work);
    // A stream records one graph at a time, so another one stands in for it in the loop's body.
    if (loop_streams_.size() == loop_depth_) loop_streams_.push_back(make_stream(Queue::solver));
    cudaStream_t outer = stream();
    ++loop_depth_;
    try {
      capture_loop(outer, stream(), flag.data(), work);
    } catch (const std::exception&) {
      --loop_depth_;
      throw;
    }
    --loop_depth_;
  }

  std::shared_ptr<Program> compile(const std::string& source) override {
    return programs_.find(source, [&] { return build_cuda_program(*this, source, architecture()); });
  }

 private:
  void make_current() const { check_cuda(cudaSetDevice(info().index), "choosing the GPU"); }

  [[nodiscard]] std::size_t unallocated_bytes() const {
    make_current();
    std::size_t free = 0;
    std::size_t total = 0;
    check_cuda(cudaMemGetInfo(&free, &total), "asking for free memory");
    return free;
  }

  cudaDeviceProp properties_{};
  Stream solver_;
  Stream display_;
  Stream upload_;
  std::vector<Stream> loop_streams_;  ///< One for each depth of the loops that have been recorded.
  std::size_t loop_depth_ = 0;
  MemoryPool pool_{cudaFree};
  ProgramCache programs_;
};

[[noreturn]] void unavailable(DeviceError::Kind kind, const std::string& cause_and_remedy) {
  cudaGetLastError();
  throw DeviceError(Backend::cuda, kind, "CUDA is not available: " + cause_and_remedy);
}

int count_gpus() {
  using enum DeviceError::Kind;
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0)
    unavailable(absent, "there is no NVIDIA driver. With an NVIDIA card, install driver 580 or newer");
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    unavailable(unusable, formatted("the NVIDIA driver only supports CUDA {}.{}. Install driver 580 or newer",
                                    driver / 1000, driver % 1000 / 10));
  }
  if (status == cudaErrorSystemDriverMismatch)
    unavailable(unusable, "the NVIDIA driver has been updated since the computer started. Restart it");
  if (status != cudaSuccess) {
    unavailable(status == cudaErrorNoDevice ? absent : unusable,
                formatted("{}. Check that nvidia-smi lists a card", cudaGetErrorString(status)));
  }
  return count;
}

}  // namespace

std::vector<DeviceInfo> cuda_devices() {
  std::vector<DeviceInfo> devices;
  std::string too_old;
  for (int index = 0, count = count_gpus(); index < count; ++index) {
    cudaDeviceProp properties{};
    check_cuda(cudaGetDeviceProperties(&properties, index), "asking about the GPU");
    const std::string name = static_cast<const char*>(properties.name);
    if (10 * properties.major + properties.minor < oldest_architecture) {
      too_old = name;
    } else {
      devices.push_back({Backend::cuda, index,
                         properties.integrated != 0 ? Processor::integrated_gpu : Processor::discrete_gpu,
                         name,
                         std::string(std::begin(properties.uuid.bytes), std::end(properties.uuid.bytes))});
    }
  }
  if (devices.empty())
    unavailable(DeviceError::Kind::unusable,
                formatted("the {} is older than sm_75 (Turing). It can still use OpenCL", too_old));
  return devices;
}

std::shared_ptr<Device> open_cuda_device(const DeviceInfo& info) {
  return std::make_shared<CudaDevice>(info);
}

CUstream_st* cuda_stream(Device& device, Queue queue) {
  return dynamic_cast<CudaDevice&>(device).stream(queue);
}

int cuda_architecture(Device& device) { return dynamic_cast<CudaDevice&>(device).architecture(); }

void check_cuda(int status, std::string_view action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Clear the error, or the next launch would be blamed for it.
  throw DeviceError(
      Backend::cuda,
      status == cudaErrorMemoryAllocation ? DeviceError::Kind::out_of_memory : DeviceError::Kind::lost,
      formatted("CUDA failed in {}: {}", action, cudaGetErrorString(static_cast<cudaError_t>(status))));
}

}  // namespace warpglass
