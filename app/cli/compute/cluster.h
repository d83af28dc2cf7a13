// What a process can tell of its place in an MPI or Slurm job, with no MPI library.
#pragma once

namespace warpglass {

/// The variables are inherited, and do not say what the other processes are doing: a shell under srun is one
/// of several tasks, yet runs its commands alone. So a rank must never decide which work gets done.
struct Rank {
  /// Reads the environment variables that mpirun, srun and Slurm job arrays set.
  static Rank of_this_process();

  /// Whether this is the first of the processes that one mpirun or srun started. They share its output.
  bool is_first = true;
  int local_rank = 0;  ///< Differs among the processes on this node, and picks the GPU.
};

}  // namespace warpglass
