// How CUDA runs kernels that are compiled at run time.
#include "compute/device/cuda/cuda_program.h"

#include <algorithm>

#include "compute/base/format.h"
#include "compute/device/cuda/logged_launch.h"
#include "compute/device/cuda/nvrtc.h"
#include "compute/device/cuda/owned.h"

namespace warpglass {
namespace {

using cuda_handles::Library;

Library loaded(const std::string& machine_code) {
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
        library_(loaded(compile_with_nvrtc(source_, architecture))) {}

  void launch(std::string_view kernel, Size items, std::span<const Bytes> arguments) override {
    const std::string entry = formatted("run_{}", kernel);
    int threads = 128;
    if (const std::optional<Size> wanted = BlockShape::wanted_for({items.x, 1})) {
      cudaFuncAttributes attributes{};
      check_cuda(cudaFuncGetAttributes(&attributes, kernel_in(library_, entry)), entry);
      threads = std::min(wanted->x, attributes.maxThreadsPerBlock);
    }
    queue(entry, {kernel, plain_layout(items, {threads, 1})}, {&items.x, &items.y}, arguments);
  }

  void launch_blocks(std::string_view kernel, Size blocks, int block_size,
                     std::span<const Bytes> arguments) override {
    queue(std::string(kernel), {kernel, plain_layout({blocks.x * block_size, blocks.y}, {block_size, 1})}, {},
          arguments);
  }

 private:
  void queue(const std::string& entry, const LaunchPlan& plan, std::vector<void*> pointers,
             std::span<const Bytes> arguments) {
    CUstream_st* const stream = cuda_stream(*device_);
    for (const Bytes argument : arguments) pointers.push_back(const_cast<std::byte*>(argument.data()));
    if (LaunchLog::current() != nullptr && !stamped_)
      stamped_ = loaded(compile_with_nvrtc(source_, architecture_, Stamps::written));
    cudaKernel_t plain = kernel_in(library_, entry);
    const BlockLayout& layout = plan.layout;
    launch_on_cuda(*device_, plain, plan, [&](BlockStamp* stamps) {
      if (stamps != nullptr) point_to(stamps, stream);
      check_cuda(cudaLaunchKernel(stamps != nullptr ? kernel_in(stamped_, entry) : plain,
                                  dim3(layout.blocks / layout.items.y, layout.items.y), layout.threads,
                                  pointers.data(), 0, stream),
                 entry);
    });
  }

  void point_to(BlockStamp* stamps, cudaStream_t stream) const {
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
  Library stamped_;  ///< The same kernels, instrumented. It is compiled when a log first needs it.
};

}  // namespace

std::shared_ptr<Program> build_cuda_program(Device& device, const std::string& source, int architecture) {
  return std::make_shared<CudaProgram>(device, source, architecture);
}

}  // namespace warpglass
