#pragma once

#include <array>

#include "compute/lessons/exercise.h"

namespace warpglass::lessons {

inline constexpr std::array resident_warps{2, 4, 8, 12, 16, 24, 32, 48, 64};

const Exercise& latency_exercise();

}  // namespace warpglass::lessons
