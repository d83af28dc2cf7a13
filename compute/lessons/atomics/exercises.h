#pragma once

#include <array>

#include "compute/lessons/exercise.h"

namespace warpglass::lessons {

inline constexpr std::array racing_items{1, 32, 1024, 1 << 15, 1 << 20};
inline constexpr std::array swapping_groups{32, 64, 128, 256};
inline constexpr std::array bin_counts{1, 4, 16, 64, 256};
inline constexpr int radix_passes = 8;

/// The rungs of the reduction ladder, with their kernels.
enum class Reduction : std::uint8_t { atomics, spread_lanes, spread_words, folded, many_each };
inline constexpr std::array reduction_kernels{"sum_by_atomics", "sum_by_spread_lanes", "sum_by_spread_words",
                                              "sum_by_folding", "sum_by_folding"};

/// One addition in a tree: word `to` gains word `from`.
struct Addition {
  int lane;
  int to;
  int from;
};

/// Those of one level, counted from 0, of a tree over `words`.
std::vector<Addition> additions_of(Reduction rung, int words, int level);

const Exercise& race_exercise();
const Exercise& barrier_exercise();
const Exercise& reduction_exercise();
const Exercise& histogram_exercise();
const Exercise& radix_exercise();

}  // namespace warpglass::lessons
