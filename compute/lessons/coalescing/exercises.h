#pragma once

#include <array>

#include "compute/lessons/exercise.h"

namespace warpglass::lessons {

inline constexpr std::array structure_sizes{2, 3, 4, 6, 8, 12, 16};

const Exercise& offset_exercise();
const Exercise& stride_exercise();
const Exercise& structures_exercise();

}  // namespace warpglass::lessons
