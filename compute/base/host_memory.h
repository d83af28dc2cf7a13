// How much memory the host has left, so that a job that cannot fit is refused before it starts.
#pragma once

#include <cstddef>

namespace warpglass {

/// What the host could still allocate, within the limits on this process.
std::size_t free_host_bytes();

}  // namespace warpglass
