// A loop inside a CUDA graph, whose condition the GPU tests by itself.
#pragma once

#include <functional>

struct CUstream_st;

namespace warpglass {

/// `outer` must be capturing a graph. This adds a node to it that repeats, while the device's *flag is not
/// zero, whatever `queue_body` puts on `inner`. Loops may be nested.
void capture_loop(CUstream_st* outer, CUstream_st* inner, const int* flag,
                  const std::function<void()>& queue_body);

}  // namespace warpglass
