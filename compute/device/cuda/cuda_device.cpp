#include "compute/device/cuda/cuda_device.h"

#include <cuda_runtime_api.h>

#include <deque>
#include <format>
#include <mutex>

#include "compute/core/error.h"
#include "compute/device/buffer.h"
#include "compute/device/cuda/nvrtc.h"
#include "compute/device/cuda/reductions.h"

namespace warpglass {
namespace {

constexpr int oldest_architecture = 75;

/// Owns a CUDA handle. Errors in clean-up are dropped: there is nothing left to do about them.
template <class Handle, cudaError_t (*Destroy)(Handle)>
using Owned =
    std::unique_ptr<std::remove_pointer_t<Handle>, decltype([](Handle handle) { Destroy(handle); })>;
using Stream = Owned<cudaStream_t, cudaStreamDestroy>;
using Event = Owned<cudaEvent_t, cudaEventDestroy>;
using Library = Owned<cudaLibrary_t, cudaLibraryUnload>;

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

class CudaProgram final : public Program {
 public:
  CudaProgram(const std::string& machine_code, cudaStream_t stream) : stream_(stream) {
    cudaLibrary_t library = nullptr;
    check_cuda(cudaLibraryLoadData(&library, machine_code.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
               "loading a compiled formula");
    library_.reset(library);
  }

  void launch(const std::string& kernel, Size items, std::span<void*> arguments) override {
    constexpr unsigned block = 128;
    cudaKernel_t function = nullptr;
    check_cuda(cudaLibraryGetKernel(&function, library_.get(), kernel.c_str()), kernel);
    const dim3 grid((items.x + block - 1) / block, items.y);
    check_cuda(cudaLaunchKernel(function, grid, block, arguments.data(), 0, stream_), kernel);
  }

 private:
  cudaStream_t stream_;
  Library library_;
};

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(const cudaDeviceProp& properties) : properties_(properties) {}
  CudaDevice(const CudaDevice&) = delete;
  CudaDevice& operator=(const CudaDevice&) = delete;
  ~CudaDevice() override { drop_spares(0); }

  [[nodiscard]] cudaStream_t stream(Queue queue) const {
    return (queue == Queue::solver ? solver_ : display_).get();
  }
  [[nodiscard]] int multiprocessors() const { return properties_.multiProcessorCount; }

  [[nodiscard]] Backend backend() const override { return Backend::cuda; }
  [[nodiscard]] std::string name() const override { return static_cast<const char*>(properties_.name); }

  [[nodiscard]] std::size_t free_bytes() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    check_cuda(cudaMemGetInfo(&free, &total), "asking for free memory");
    const std::scoped_lock lock(spares_mutex_);
    for (const Block& block : spares_) free += block.bytes;
    return free;
  }

  // cudaFree waits for the whole GPU, which would stall the window whenever it let go of a snapshot.
  // So released blocks are kept for the next allocation of the same size.
  void* allocate(std::size_t bytes) override {
    {
      const std::scoped_lock lock(spares_mutex_);
      const auto spare = std::ranges::find(spares_, bytes, &Block::bytes);
      if (spare != spares_.end()) {
        void* memory = spare->memory;
        spares_.erase(spare);
        return memory;
      }
    }
    drop_spares(most_spares);
    std::size_t free = 0;
    std::size_t total = 0;
    check_cuda(cudaMemGetInfo(&free, &total), "asking for free memory");
    if (free < bytes + total / 2) drop_spares(0);
    void* memory = nullptr;
    check_cuda(cudaMalloc(&memory, bytes), "allocating GPU memory");
    return memory;
  }

  void release(void* memory, std::size_t bytes) noexcept override {
    const std::scoped_lock lock(spares_mutex_);
    spares_.push_back({memory, bytes});
  }

  void zero(void* memory, std::size_t bytes) override {
    check_cuda(cudaMemsetAsync(memory, 0, bytes, solver_.get()), "clearing GPU memory");
  }
  void copy(void* to, const void* from, std::size_t bytes) override {
    check_cuda(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, solver_.get()),
               "copying on the GPU");
  }
  void upload(void* memory, std::size_t offset, std::span<const std::byte> from) override {
    check_cuda(cudaMemcpyAsync(static_cast<char*>(memory) + offset, from.data(), from.size(),
                               cudaMemcpyHostToDevice, solver_.get()),
               "copying to the GPU");
    finish();
  }
  void download(const void* memory, std::size_t offset, std::span<std::byte> to, Queue queue) override {
    check_cuda(cudaMemcpyAsync(to.data(), static_cast<const char*>(memory) + offset, to.size(),
                               cudaMemcpyDeviceToHost, stream(queue)),
               "copying from the GPU");
    check_cuda(cudaStreamSynchronize(stream(queue)), "running kernels");
  }

  void finish() override { check_cuda(cudaStreamSynchronize(solver_.get()), "running kernels"); }

  std::chrono::duration<double> time(const std::function<void()>& work) override {
    // Its own events, since `work` may time a part of itself.
    const Event start = make_event();
    const Event stop = make_event();
    check_cuda(cudaEventRecord(start.get(), solver_.get()), "starting a timer");
    work();
    check_cuda(cudaEventRecord(stop.get(), solver_.get()), "stopping a timer");
    finish();
    float milliseconds = 0;
    check_cuda(cudaEventElapsedTime(&milliseconds, start.get(), stop.get()), "reading a timer");
    return std::chrono::duration<double, std::milli>(milliseconds);
  }

  double sum(const Buffer<float>& values) override { return cuda_sum(values); }
  Interval range(const Buffer<float>& values, const Buffer<float>* mask) override {
    return cuda_range(values, mask);
  }
  void maximum(const Buffer<unsigned>& values, Buffer<unsigned>& result) override {
    cuda_maximum(values, result);
  }

  // Constants reach a kernel as arguments, so a moved slider asks for the same text again.
  std::shared_ptr<Program> compile(const std::string& source) override {
    if (source != last_source_) {
      const int architecture = 10 * properties_.major + properties_.minor;
      last_program_ = std::make_shared<CudaProgram>(compile_with_nvrtc(source, architecture), solver_.get());
      last_source_ = source;
    }
    return last_program_;
  }

 private:
  struct Block {
    void* memory;
    std::size_t bytes;
  };
  static constexpr std::size_t most_spares = 24;

  void drop_spares(std::size_t keep) {
    std::deque<Block> oldest;
    {
      const std::scoped_lock lock(spares_mutex_);
      for (; spares_.size() > keep; spares_.pop_front()) oldest.push_back(spares_.front());
    }
    for (const Block& block : oldest) cudaFree(block.memory);
  }

  cudaDeviceProp properties_;
  Stream solver_ = make_stream(Queue::solver);
  Stream display_ = make_stream(Queue::display);
  mutable std::mutex spares_mutex_;
  std::deque<Block> spares_;
  std::string last_source_;
  std::shared_ptr<Program> last_program_;
};

[[noreturn]] void unavailable(const std::string& cause_and_remedy) {
  cudaGetLastError();
  throw RunError("CUDA is not available: " + cause_and_remedy + ", or use --backend cpu");
}

}  // namespace

std::shared_ptr<Device> open_cuda_device() {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) unavailable("there is no NVIDIA driver. With an NVIDIA card, install driver 580 or newer");
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    unavailable(std::format("the NVIDIA driver only supports CUDA {}.{}. Install driver 580 or newer",
                            driver / 1000, driver % 1000 / 10));
  }
  if (status != cudaSuccess || count == 0) {
    unavailable(std::format("{}. Check that nvidia-smi lists a card", cudaGetErrorString(status)));
  }
  cudaDeviceProp properties{};
  int chosen = 0;
  check_cuda(cudaGetDevice(&chosen), "asking about the GPU");
  check_cuda(cudaGetDeviceProperties(&properties, chosen), "asking about the GPU");
  if (10 * properties.major + properties.minor < oldest_architecture) {
    unavailable(std::format("the {} is older than sm_75 (Turing). Use a newer card",
                            static_cast<const char*>(properties.name)));
  }
  return std::make_shared<CudaDevice>(properties);
}

void choose_cuda_device(int turn) {
  int count = 0;
  if (cudaGetDeviceCount(&count) == cudaSuccess && count > 1)
    check_cuda(cudaSetDevice(turn % count), "choosing a GPU");
  cudaGetLastError();
}

CUstream_st* cuda_stream(Device& device, Queue queue) {
  return dynamic_cast<CudaDevice&>(device).stream(queue);
}

int cuda_multiprocessors(Device& device) { return dynamic_cast<CudaDevice&>(device).multiprocessors(); }

void check_cuda(int status, std::string_view action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next launch would be blamed for it.
  throw RunError(
      std::format("CUDA failed in {}: {}", action, cudaGetErrorString(static_cast<cudaError_t>(status))));
}

}  // namespace warpglass
