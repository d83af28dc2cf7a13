#pragma once

#include <array>

#include "compute/lessons/exercise.h"

namespace warpglass::lessons {

inline constexpr std::array vector_lengths{1 << 8,  1 << 10, 1 << 12, 1 << 14, 1 << 16,
                                           1 << 18, 1 << 20, 1 << 22, 1 << 24};
inline constexpr std::array group_sizes{1, 2, 4, 8, 16, 32, 64, 100, 128, 256, 1024};

const Exercise& groups_exercise();
const Exercise& sizes_exercise();

}  // namespace warpglass::lessons
