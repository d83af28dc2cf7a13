#include "compute/device/cuda/cuda_device.h"

#include <cuda_runtime_api.h>

#include "compute/base/format.h"
#include "compute/device/buffer.h"
#include "compute/device/cuda/cuda_program.h"
#include "compute/device/cuda/owned.h"
#include "compute/device/cuda/reductions.h"
#include "compute/device/launch_log.h"
#include "compute/device/recent_programs.h"
#include "compute/device/spare_blocks.h"

namespace warpglass {
namespace {

constexpr int oldest_architecture = 75;

using cuda_handles::Event;
using cuda_handles::Graph;
using cuda_handles::Stream;

Stream make_stream(Queue queue) {
  int least = 0;
  int greatest = 0;
  check_cuda(cudaDeviceGetStreamPriorityRange(&least, &greatest), "starting the GPU");
  cudaStream_t stream = nullptr;
  check_cuda(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking,
                                          queue == Queue::display ? greatest : least),
             "making a stream");
  return Stream(stream);
}

Event make_event() {
  cudaEvent_t event = nullptr;
  check_cuda(cudaEventCreate(&event), "making an event");
  return Event(event);
}

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(const DeviceInfo& info) : Device(info) {
    make_current();
    check_cuda(cudaGetDeviceProperties(&properties_, info.index), "asking about the GPU");
    solver_ = make_stream(Queue::solver);
    display_ = make_stream(Queue::display);
    feed_ = make_stream(Queue::feed);
  }

  [[nodiscard]] cudaStream_t stream(Queue queue = Queue::solver) const {
    make_current();
    return (queue == Queue::solver ? solver_ : (queue == Queue::feed ? feed_ : display_)).get();
  }
  [[nodiscard]] int sm_count() const override { return properties_.multiProcessorCount; }
  [[nodiscard]] int architecture() const { return 10 * properties_.major + properties_.minor; }

  [[nodiscard]] std::size_t free_bytes() const override { return unallocated_bytes() + spares_.bytes(); }

  void* allocate(std::size_t bytes) override {
    if (void* spare = spares_.take(bytes)) return spare;
    const bool is_tight = unallocated_bytes() < bytes + properties_.totalGlobalMem / 2;
    spares_.trim(is_tight ? 0 : SpareBlocks::usual_count);
    void* memory = nullptr;
    check_cuda(cudaMalloc(&memory, bytes), "allocating GPU memory");
    return memory;
  }

  void release(void* memory, std::size_t bytes) noexcept override { spares_.keep(memory, bytes); }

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

  void finish() override { check_cuda(cudaStreamSynchronize(stream()), "running kernels"); }

  std::chrono::duration<double> time(const std::function<void()>& work) override {
    // Its own events, since `work` may time a part of itself.
    make_current();
    const Event start = make_event();
    const Event stop = make_event();
    check_cuda(cudaEventRecord(start.get(), stream()), "starting a timer");
    work();
    check_cuda(cudaEventRecord(stop.get(), stream()), "stopping a timer");
    finish();
    float milliseconds = 0;
    check_cuda(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()), "reading a timer");
    return std::chrono::duration<double, std::milli>(milliseconds);
  }

  double sum(const Buffer<float>& values) override { return cuda_sum(values); }
  Interval range(const Buffer<float>& values, const Buffer<float>* mask) override {
    return cuda_range(values, mask);
  }

  std::function<void()> record(std::function<void()> work) override {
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
  Stream feed_;
  SpareBlocks spares_{cudaFree};
  RecentPrograms programs_;
};

[[noreturn]] void unavailable(DeviceError::Kind kind, const std::string& cause_and_remedy) {
  cudaGetLastError();
  throw DeviceError(Backend::cuda, kind, "CUDA is not available: " + cause_and_remedy);
}

int count_cards() {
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
  for (int index = 0, count = count_cards(); index < count; ++index) {
    cudaDeviceProp card{};
    check_cuda(cudaGetDeviceProperties(&card, index), "asking about the GPU");
    const std::string name = static_cast<const char*>(card.name);
    if (10 * card.major + card.minor < oldest_architecture) {
      too_old = name;
    } else {
      devices.push_back({Backend::cuda, index,
                         card.integrated != 0 ? Processor::integrated_gpu : Processor::discrete_gpu, name,
                         std::string(std::begin(card.uuid.bytes), std::end(card.uuid.bytes))});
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
  cudaGetLastError();  // Or the next launch would be blamed for it.
  throw DeviceError(
      Backend::cuda,
      status == cudaErrorMemoryAllocation ? DeviceError::Kind::out_of_memory : DeviceError::Kind::lost,
      formatted("CUDA failed in {}: {}", action, cudaGetErrorString(static_cast<cudaError_t>(status))));
}

}  // namespace warpglass
