#pragma once

#include <cstddef>

namespace warpglass {

/// This process's place among those that a cluster's scheduler started. They never talk to each other.
struct Rank {
  /// From the variables that mpirun, srun and Slurm job arrays set. Throws InputError if they make no sense.
  static Rank of_this_process();

  [[nodiscard]] bool owns(std::size_t run) const { return run % count == index; }

  std::size_t index = 0;
  std::size_t count = 1;
  int on_this_node = 0;
};

}  // namespace warpglass
