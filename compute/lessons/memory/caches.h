// Reads one small table through the constant cache, a texture or plain loads. Only CUDA has the first two.
#pragma once

#include "compute/device/buffer.h"

namespace warpglass::lessons {

enum class MemorySpace : std::uint8_t { constant, texture, global };
inline constexpr int table_words = 1024;

/// Gives a function that launches one thread for each element of `ends`. A thread starts at word lane %
/// distinct, moves 32 words on in each iteration, and writes where it ends.
std::function<void(MemorySpace, int distinct, int iterations, Buffer<int>& ends)> table_walker(
    Device& device);

}  // namespace warpglass::lessons
