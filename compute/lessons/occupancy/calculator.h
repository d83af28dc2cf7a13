// How many blocks of a kernel one multiprocessor can hold.
#pragma once

#include <array>
#include <span>
#include <string_view>

namespace warpglass::lessons {

/// One multiprocessor's resources, from NVIDIA's tables of compute capabilities.
struct Gpu {
  std::string_view name;
  std::string_view label;
  int architecture;  ///< As in 90.
  int warps;
  int blocks;
  int registers;
  int shared_bytes;
  int shared_granule;      ///< A block's shared memory is rounded up to this,
  int reserved_bytes = 0;  ///< after the driver has added its own.
  int max_threads = 1024;
  int max_registers = 255;  ///< Of a thread.
};

/// In order of architecture.
std::span<const Gpu> known_gpus();
/// The one with that architecture, or else the last before it.
const Gpu& gpu_like(int architecture);

struct BlockNeeds {
  int threads = 0;
  int registers = 0;  ///< Of a thread.
  int shared_bytes = 0;
};

struct Occupancy {
  Occupancy(const Gpu& gpu, BlockNeeds needs);

  struct Resource {
    std::string_view name;
    int capacity = 0;
    int taken = 0;   ///< By a block, after rounding.
    int allows = 0;  ///< Blocks.
  };

  std::array<Resource, 4> resources;
  int blocks = 0;
  int warps = 0;
  double fraction = 0;  ///< Of the warps that the multiprocessor has room for.
};

}  // namespace warpglass::lessons
