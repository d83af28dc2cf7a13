// Has a function approve each path that a thread gives to the system, for code that follows names in files.
#pragma once

#include <cstdint>

namespace warpglass {

enum class FilteredCalls : std::uint8_t { opening, opening_and_asking };

/// From now on, this thread and those that it starts find no file at a path that `is_allowed` refuses. That
/// is called from a signal handler, and must itself make no filtered call. A process can have only one such
/// function. Throws RunError if the system has no seccomp.
void filter_paths(FilteredCalls calls, bool (*is_allowed)(const char* path));

}  // namespace warpglass
