// Owners for CUDA's handles, which release them when they go out of scope.
#pragma once

#include <cuda_runtime_api.h>

#include "compute/base/owned.h"

namespace warpglass::cuda_handles {

using Stream = Owned<cudaStream_t, cudaStreamDestroy>;
using Event = Owned<cudaEvent_t, cudaEventDestroy>;
using Graph = Owned<cudaGraph_t, cudaGraphDestroy>;
using Library = Owned<cudaLibrary_t, cudaLibraryUnload>;
using PinnedMemory = Owned<void*, cudaFreeHost>;

}  // namespace warpglass::cuda_handles
