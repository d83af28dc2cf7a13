#pragma once

#include <cuda_runtime_api.h>

#include <memory>

namespace warpglass::cuda_handles {

template <class Handle, cudaError_t (*Destroy)(Handle)>
struct Destroyer {
  /// Errors in clean-up are dropped: there is nothing left to do about them.
  void operator()(Handle handle) const { Destroy(handle); }
};

template <class Handle, cudaError_t (*Destroy)(Handle)>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Handle, Destroy>>;
using Stream = Owned<cudaStream_t, cudaStreamDestroy>;
using Event = Owned<cudaEvent_t, cudaEventDestroy>;
using Graph = Owned<cudaGraph_t, cudaGraphDestroy>;
using Library = Owned<cudaLibrary_t, cudaLibraryUnload>;
using PinnedMemory = Owned<void*, cudaFreeHost>;

}  // namespace warpglass::cuda_handles
