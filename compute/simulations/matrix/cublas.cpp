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

/// Every function gives a status, which is 0 for success. The library's header is not needed for four of
/// them.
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
      handle, [kept = device.shared_from_this()](void* own) { call("cublasDestroy_v2", own); }));
  return call("cublasSetStream_v2", handle, stream) == 0 ? opened : nullptr;
#else
  return nullptr;
#endif
}

void Cublas::multiply(Product product, int rows, const Buffer<float>& a, const Buffer<float>& b,
                      Buffer<float>& c) const {
  // It stores columns where we store rows, so it is asked for Cᵀ = Bᵀ·Aᵀ.
  constexpr int as_it_is = 0;
  const float one = 1;
  const float zero = 0;
  const int status =
      call("cublasSgemm_v2", handle_.get(), as_it_is, as_it_is, product.columns, rows, product.depth, &one,
           b.data(), product.columns, a.data() + Index{product.first_row} * product.depth, product.depth,
           &zero, c.data() + Index{product.first_row} * product.columns, product.columns);
  if (status != 0) throw RunError(formatted("cuBLAS could not multiply (status {})", status));
}

}  // namespace warpglass::matrix
