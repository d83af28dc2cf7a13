// What a warp's memory request costs. An address counts four-byte words.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "compute/device/launch_log.h"

namespace warpglass::lessons {

inline constexpr int sector_words = 8;
inline constexpr int sector_bytes = 4 * sector_words;
inline constexpr int banks = 32;

using Addresses = std::array<int, warp_size>;

/// Lane i asks for word offset + i·stride.
Addresses strided(int stride, int offset = 0);

/// Main memory moves whole sectors. These are the ones that the words lie in, in order.
std::vector<int> sectors_of(std::span<const int> words);

/// Shared memory gives one word of each bank in a pass, to any number of lanes. Each lane's pass, from 0.
std::vector<int> passes_of(std::span<const int> words);

/// How many passes the whole request takes.
int conflict_degree(std::span<const int> words);

/// The share of the lanes in a group's warps that hold an item.
double fraction_of_lanes(int group);

/// Work that passes through stages of those lengths, cut into chunks so that the stages overlap.
double pipeline_seconds(std::span<const double> stage_seconds, int chunks);

}  // namespace warpglass::lessons
