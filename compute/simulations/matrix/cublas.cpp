// Opens cuBLAS with dlopen and calls it by name, so that the program builds and starts without it.
#include "compute/simulations/matrix/cublas.h"

#include <dlfcn.h>

#include "compute/base/format.h"
#include "compute/device/cuda/cuda_device.h"

namespace warpglass::matrix {
namespace {

void* library() {
  static void* const found = [] {
    void* opened = nullptr;
    for (const char* name : {"libcublas.so.13", "/usr/local/cuda/lib64/libcublas.so.13", "libcublas.so.12"})
      opened = opened != nullptr ? opened : dlopen(name, RTLD_NOW);
    return opened;
  }();
  return found;
}

/// Calls a function of the library, and gives its status, which is 0 for success. Only four are used, so its
/// header is not needed.
template <class... Arguments>
int call(const char* name, Arguments... arguments) {
  void* const function = dlsym(library(), name);
  return function != nullptr ? reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) : -1;
}

}  // namespace

std::shared_ptr<Cublas> Cublas::open([[maybe_unused]] Device& device) {
#if WARPGLASS_HAS_CUDA
  if (device.backend() != Backend::cuda || library() == nullptr) return nullptr;
  CUstream_st* const stream = cuda_stream(device);
  void* handle = nullptr;
  if (call("cublasCreate_v2", &handle) != 0) return nullptr;
  auto opened = std::make_shared<Cublas>(std::shared_ptr<void>(
      handle, [kept = device.shared_from_this()](void* to_close) { call("cublasDestroy_v2", to_close); }));
  return call("cublasSetStream_v2", handle, stream) == 0 ? opened : nullptr;
#else
  return nullptr;
#endif
}

void Cublas::multiply(ProductShape product, int rows, const Buffer<float>& a, const Buffer<float>& b,
                      Buffer<float>& c) const {
  // cuBLAS is column-major and these matrices are row-major, so it is asked for Cᵀ = Bᵀ·Aᵀ.
  constexpr int no_transpose = 0;
  const float one = 1;
  const float zero = 0;
  const int status =
      call("cublasSgemm_v2", handle_.get(), no_transpose, no_transpose, product.columns, rows, product.depth,
           &one, b.data(), product.columns, a.data() + Index{product.first_row} * product.depth,
           product.depth, &zero, c.data() + Index{product.first_row} * product.columns, product.columns);
  if (status != 0) throw RunError(formatted("cuBLAS could not multiply (status {})", status));
}

}  // namespace warpglass::matrix
