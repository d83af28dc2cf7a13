#pragma once

#include "compute/device/buffer.h"

namespace warpglass::lessons {

enum class Store : std::uint8_t { constant, texture, global };
inline constexpr int table_words = 1024;

/// Gives a function that queues one item for each of `ends`. Each starts at word lane % distinct, moves 32 on
/// at each turn, and writes down where it ends.
std::function<void(Store, int distinct, int turns, Buffer<int>& ends)> table_walker(Device& device);

}  // namespace warpglass::lessons
