#pragma once

#include <array>

#include "compute/lessons/exercise.h"

namespace warpglass::lessons {

inline constexpr std::array copied_kibibytes{4, 16, 64, 256, 1024, 4096, 16384, 65536};
inline constexpr std::array chunk_counts{1, 2, 4, 8, 16};
/// The overlap exercise times the three stages alone, then all from pageable memory, and from here on in
/// chunks.
inline constexpr int first_chunked = 4;

const Exercise& copies_exercise();
const Exercise& overlap_exercise();

}  // namespace warpglass::lessons
