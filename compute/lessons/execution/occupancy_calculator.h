// An occupancy calculator: how many blocks of a kernel one SM can hold.
#pragma once

#include <array>
#include <span>
#include <string_view>

namespace warpglass::lessons {

/// One SM's resources, from NVIDIA's tables of compute capabilities.
struct Gpu {
  std::string_view name;
  std::string_view label;
  int architecture;  ///< Compute capability: 90 means 9.0.
  int warps;
  int blocks;
  int registers;
  int shared_bytes;
  int shared_granule;      ///< A block's shared memory is rounded up to a multiple of this.
  int reserved_bytes = 0;  ///< What the driver adds to a block's shared memory, before rounding.
  int max_threads = 1024;
  int max_registers = 255;  ///< The most that one thread can have.
};

/// The GPUs that the calculator knows, oldest first.
std::span<const Gpu> known_gpus();
/// The GPU with that compute capability, or else the newest one before it.
const Gpu& gpu_like(int architecture);

struct BlockNeeds {
  int threads = 0;
  int registers = 0;  ///< For each thread.
  int shared_bytes = 0;
};

struct Occupancy {
  Occupancy(const Gpu& gpu, BlockNeeds needs);

  struct Resource {
    std::string_view name;
    int capacity = 0;
    int taken = 0;   ///< What one block takes, after rounding.
    int allows = 0;  ///< How many blocks this resource has room for.
  };

  std::array<Resource, 4> resources;
  int blocks = 0;
  int warps = 0;
  double fraction = 0;  ///< Resident warps over the most that the SM can hold.
};

}  // namespace warpglass::lessons
