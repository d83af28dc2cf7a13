// Shares a sweep's runs among the processes of an MPI or Slurm job, with no MPI library.
#pragma once

#include <cstddef>

namespace warpglass {

/// This process's rank among those that a cluster's scheduler started. They never talk to each other.
struct Rank {
  /// Reads the environment variables that mpirun, srun and Slurm job arrays set. Throws InputError if they
  /// make no sense.
  static Rank of_this_process();

  [[nodiscard]] bool owns(std::size_t run) const { return run % count == index; }

  std::size_t index = 0;
  std::size_t count = 1;
  int local_rank = 0;  ///< The rank among the processes on this node, which picks the GPU.
};

}  // namespace warpglass
