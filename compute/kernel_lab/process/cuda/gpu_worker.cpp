// The worker's side of running the user's kernels on a GPU.
#include <cuda_runtime_api.h>

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>

#include "compute/device/cuda/owned.h"
#include "compute/kernel_lab/process/requests.h"

namespace warpglass::kernel_lab {
namespace {

using DeviceMemory = Owned<void*, cudaFree>;

void require(cudaError_t status) {
  if (status != cudaSuccess) throw RunError(cudaGetErrorString(status));
}

DeviceMemory allocate(std::size_t bytes) {
  void* memory = nullptr;
  require(cudaMalloc(&memory, bytes));
  return DeviceMemory(memory);
}

cuda_handles::Event make_event() {
  cudaEvent_t event = nullptr;
  require(cudaEventCreate(&event));
  return cuda_handles::Event(event);
}

/// It stays mapped until the process ends.
void* exchange() {
  constexpr int descriptor = 3;
  static void* const memory =
      ftruncate(descriptor, exchange_bytes) == 0
          ? mmap(nullptr, exchange_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)
          : MAP_FAILED;
  if (memory == MAP_FAILED) throw RunError("there is no memory to pass buffers through");
  return memory;
}

/// Each buffer starts where cudaMalloc would start it.
constexpr std::size_t alignment_bytes = 256;

std::size_t padded(std::size_t bytes) {
  return (bytes + alignment_bytes - 1) / alignment_bytes * alignment_bytes;
}

cuda_handles::Library load(const std::string& code) {
  // Guards take registers, and with no more than this a block of any size can still be launched.
  constexpr std::uintptr_t max_registers = 64;
  cudaJitOption option = cudaJitMaxRegisters;
  auto* value = std::bit_cast<void*>(max_registers);
  cudaLibrary_t library = nullptr;
  require(cudaLibraryLoadData(&library, code.c_str(), &option, &value, 1, nullptr, nullptr, 0));
  return cuda_handles::Library(library);
}

class LoadedCode {
 public:
  /// The buffers share one allocation, so a guard has only one range to check.
  LoadedCode(const GpuCode& code, const std::vector<Allocation>& allocations) : library_(load(code.bytes)) {
    std::size_t all_bytes = 0;
    for (const auto& [bytes, variable] : allocations) all_bytes += variable.empty() ? padded(bytes) : 0;
    memory_ = allocate(alignment_bytes + all_bytes);
    require(cudaMemset(memory_.get(), 0, alignment_bytes + all_bytes));
    std::byte* next = first_buffer();
    if (code.is_guarded) {
      const std::array<std::uint64_t, 2> range{std::bit_cast<std::uint64_t>(next), all_bytes};
      require(cudaMemcpy(address_of(guarded_buffers_variable), range.data(), sizeof range,
                         cudaMemcpyHostToDevice));
    }
    for (const auto& [bytes, variable] : allocations)
      buffers_.emplace_back(
          variable.empty() ? std::exchange(next, next + padded(bytes)) : memory_for(variable, bytes), bytes);
  }

  [[nodiscard]] GuardRecord guard_record() const {
    GuardRecord record;
    require(cudaMemcpy(&record, first_buffer() - sizeof record, sizeof record, cudaMemcpyDeviceToHost));
    return record;
  }

  void copy(WorkerRequest direction, Message& arguments) {
    const std::span<std::byte> buffer = buffers_.at(arguments.take<std::size_t>());
    std::byte* const piece = &buffer[arguments.take<std::size_t>()];
    const auto size = arguments.take<std::size_t>();
    require(direction == WorkerRequest::upload ? cudaMemcpy(piece, exchange(), size, cudaMemcpyHostToDevice)
                                               : cudaMemcpy(exchange(), piece, size, cudaMemcpyDeviceToHost));
  }

  double run(std::vector<Launch>& launches) {
    for (const Launch& launch : launches) kernel_for(launch);
    require(cudaEventRecord(start_.get()));
    for (Launch& launch : launches) queue(launch);
    require(cudaEventRecord(end_.get()));
    require(cudaDeviceSynchronize());
    float milliseconds = 0;
    require(cudaEventElapsedTime(&milliseconds, start_.get(), end_.get()));
    return milliseconds / 1e3;
  }

  /// A kernel may count or append in its buffers and variables, so each run starts from copies of them.
  double time(std::vector<Launch>& launches) {
    constexpr std::size_t max_runs = 15;
    constexpr double enough_seconds = 0.03;
    std::vector<DeviceMemory> copies;
    const auto copy_all = [&](bool restores) {
      for (std::size_t i = 0; i < buffers_.size(); ++i) {
        if (!restores) copies.push_back(allocate(buffers_[i].size()));
        void* const own = buffers_[i].data();
        require(cudaMemcpy(restores ? own : copies[i].get(), restores ? copies[i].get() : own,
                           buffers_[i].size(), cudaMemcpyDeviceToDevice));
      }
    };
    copy_all(false);
    std::vector<double> times;
    while (times.size() < max_runs && std::reduce(times.begin(), times.end()) < enough_seconds) {
      copy_all(true);
      times.push_back(run(launches));
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
  }

 private:
  [[nodiscard]] std::byte* address_of(const std::string& variable) const {
    void* address = nullptr;
    require(cudaLibraryGetGlobal(&address, nullptr, library_.get(), variable.c_str()));
    return static_cast<std::byte*>(address);
  }

  /// The assembler drops variables that it has no need of, and spare memory stands in for those.
  std::byte* memory_for(const std::string& variable, std::size_t bytes) {
    std::size_t size = 0;
    if (cudaLibraryGetGlobal(nullptr, &size, library_.get(), variable.c_str()) == cudaSuccess &&
        size >= bytes)
      return address_of(variable);
    return static_cast<std::byte*>(stand_ins_.emplace_back(allocate(bytes)).get());
  }

  [[nodiscard]] std::byte* first_buffer() const {
    return static_cast<std::byte*>(memory_.get()) + alignment_bytes;
  }

  cudaKernel_t kernel_for(const Launch& launch) {
    cudaKernel_t& kernel = kernels_[{launch.kernel, launch.shared_bytes}];
    if (kernel != nullptr) return kernel;
    require(cudaLibraryGetKernel(&kernel, library_.get(), launch.kernel.c_str()));
    // This loads the kernel, which would otherwise happen while it is being timed.
    cudaFuncAttributes attributes{};
    require(cudaFuncGetAttributes(&attributes, kernel));
    const auto bytes = static_cast<int>(launch.shared_bytes);
    if (bytes > attributes.maxDynamicSharedSizeBytes)
      require(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    return kernel;
  }

  void queue(Launch& launch) {
    for (const auto& [position, buffer, offset_bytes] : launch.pointers) {
      const auto address = std::bit_cast<std::uintptr_t>(buffers_.at(buffer).data()) + offset_bytes;
      std::memcpy(&launch.parameters.at(position), &address, sizeof address);
    }
    std::vector<void*> arguments;
    arguments.reserve(launch.parameter_offsets.size());
    for (const std::size_t offset : launch.parameter_offsets)
      arguments.push_back(&launch.parameters.at(offset));
    const auto dim3_of = [](Dim3 size) { return dim3(size.x, size.y, size.z); };
    require(cudaLaunchKernel(kernel_for(launch), dim3_of(launch.grid), dim3_of(launch.block),
                             arguments.data(), launch.shared_bytes, nullptr));
  }

  cuda_handles::Library library_;
  cuda_handles::Event start_ = make_event();
  cuda_handles::Event end_ = make_event();
  DeviceMemory memory_;
  std::vector<DeviceMemory> stand_ins_;
  std::vector<std::span<std::byte>> buffers_;
  std::map<std::pair<std::string, std::uint32_t>, cudaKernel_t> kernels_;
};

}  // namespace

Message answer_gpu_request(WorkerRequest request, Message& arguments) {
  static std::unique_ptr<LoadedCode> code;
  if (request == WorkerRequest::load || request == WorkerRequest::unload) code.reset();
  if (request == WorkerRequest::load) {
    require(cudaSetDevice(arguments.take<int>()));
    const auto given = arguments.take<GpuCode>();
    code = std::make_unique<LoadedCode>(given, arguments.take<std::vector<Allocation>>());
  } else if (request == WorkerRequest::upload || request == WorkerRequest::download) {
    code->copy(request, arguments);
  } else if (request != WorkerRequest::unload) {
    auto launches = arguments.take<std::vector<Launch>>();
    if (request == WorkerRequest::time) return Message::of(code->time(launches));
    const double seconds = code->run(launches);
    return Message::of(seconds, code->guard_record());
  }
  return {};
}

}  // namespace warpglass::kernel_lab
