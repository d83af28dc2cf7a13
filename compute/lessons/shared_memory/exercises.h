#pragma once

#include <array>

#include "compute/lessons/exercise.h"

namespace warpglass::lessons {

inline constexpr int max_bank_stride = 33;
inline constexpr std::array distinct_words{1, 2, 4, 8, 16, 32};
/// The rungs after it have one and two words of padding.
inline constexpr int unpadded_rung = 2;

const Exercise& levels_exercise();
/// Its work is the passes that the model counts.
const Exercise& banks_exercise();
const Exercise& transpose_exercise();
const Exercise& caches_exercise();

}  // namespace warpglass::lessons
