// How CUDA runs kernels that are compiled at run time.
#include <algorithm>
#include <vector>

#include "compute/base/format.h"
#include "compute/device/cuda/cuda_device.h"
#include "compute/device/cuda/logged_launch.h"
#include "compute/device/cuda/nvrtc.h"
#include "compute/device/cuda/owned.h"

namespace warpglass {
namespace {

using cuda_handles::Library;

Library load_library(const std::string& machine_code) {
  cudaLibrary_t library = nullptr;
  check_cuda(cudaLibraryLoadData(&library, machine_code.data(), nullptr, nullptr, 0, nullptr, nullptr, 0),
             "loading a compiled formula");
  return Library(library);
}

cudaKernel_t kernel_in(const Library& library, const std::string& name) {
  cudaKernel_t function = nullptr;
  check_cuda(cudaLibraryGetKernel(&function, library.get(), name.c_str()), name);
  return function;
}

class CudaProgram final : public Program {
 public:
  CudaProgram(Device& device, std::string source, int architecture)
      : device_(&device),
        source_(std::move(source)),
        architecture_(architecture),
        library_(load_library(compile_with_nvrtc(source_, architecture))) {}

  void launch(std::string_view kernel, Size threads, std::span<const Bytes> arguments) override {
    const std::string entry = formatted("run_{}", kernel);
    const BlockLayout layout = layout_for(entry, threads);
    queue(entry, {kernel, layout}, dim3(layout.blocks / threads.y, threads.y), {&threads.x, &threads.y},
          arguments);
  }

  /// The blocks are numbered along x alone, as THIS_STACKED_THREAD in kernel_text.cpp expects.
  void launch_3d(std::string_view kernel, Size3 threads, std::span<const Bytes> arguments) override {
    const std::string entry = formatted("run_{}", kernel);
    Size stacked = stacked_layers(threads);
    const BlockLayout layout = layout_for(entry, stacked);
    queue(entry, {kernel, layout}, dim3(layout.blocks), {&stacked.x, &stacked.y, &threads.y}, arguments);
  }

  void launch_blocks(std::string_view kernel, Size blocks, int block_size,
                     std::span<const Bytes> arguments) override {
    queue(std::string(kernel), {kernel, plain_layout({blocks.x * block_size, blocks.y}, {block_size, 1})},
          dim3(blocks.x, blocks.y), {}, arguments);
  }

 private:
  /// A block of a per-element kernel is a piece of one row.
  [[nodiscard]] BlockLayout layout_for(const std::string& entry, Size threads) const {
    int block_size = 128;
    if (const std::optional<Size> requested = BlockShape::requested_for({threads.x, 1})) {
      cudaFuncAttributes attributes{};
      check_cuda(cudaFuncGetAttributes(&attributes, kernel_in(library_, entry)), entry);
      block_size = std::min(requested->x, attributes.maxThreadsPerBlock);
    }
    return plain_layout(threads, {block_size, 1});
  }

  /// `pointers` lead to the entry point's own arguments, which come before the kernel's.
  void queue(const std::string& entry, const LaunchPlan& plan, dim3 grid, std::vector<void*> pointers,
             std::span<const Bytes> arguments) {
    CUstream_st* const stream = cuda_stream(*device_);
    for (const Bytes argument : arguments) pointers.push_back(const_cast<std::byte*>(argument.data()));
    if (LaunchLog::current() != nullptr && !stamped_)
      stamped_ = load_library(compile_with_nvrtc(source_, architecture_, Stamps::written));
    cudaKernel_t plain = kernel_in(library_, entry);
    launch_on_cuda(*device_, plain, plan, [&](BlockStamp* stamps) {
      if (stamps != nullptr) set_stamps_address(stamps, stream);
      check_cuda(cudaLaunchKernel(stamps != nullptr ? kernel_in(stamped_, entry) : plain, grid,
                                  plan.layout.threads, pointers.data(), 0, stream),
                 entry);
    });
  }

  void set_stamps_address(BlockStamp* stamps, cudaStream_t stream) const {
    void* variable = nullptr;
    std::size_t bytes = 0;
    check_cuda(cudaLibraryGetGlobal(&variable, &bytes, stamped_.get(), stamps_variable),
               "instrumenting a kernel");
    check_cuda(
        cudaMemcpyAsync(variable, static_cast<const void*>(&stamps), bytes, cudaMemcpyHostToDevice, stream),
        "instrumenting a kernel");
  }

  Device* device_;
  std::string source_;
  int architecture_;
  Library library_;
  Library stamped_;  ///< The same kernels with a Stamper in each. It is compiled when a log first needs it.
};

}  // namespace

std::shared_ptr<Program> build_cuda_program(Device& device, const std::string& source, int architecture) {
  return std::make_shared<CudaProgram>(device, source, architecture);
}

}  // namespace warpglass
