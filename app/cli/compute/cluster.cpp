// Reads the rank from the launcher's environment variables. A job array and a launcher combine: each task of
// the array may start several processes.
#include "app/cli/compute/cluster.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <limits>

#include "compute/base/text.h"

namespace warpglass {
namespace {

/// The names of the variables that a launcher sets.
struct Launcher {
  const char* rank;
  const char* size;
  const char* local_rank;
};

/// An mpirun inside a Slurm job leaves Slurm's variables as the batch script had them, so MPI's come first.
constexpr std::array<Launcher, 4> launchers{{
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK"},
    {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID"},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID"},
    {"PMI_RANK", "PMI_SIZE", "PMI_RANK"},
}};

std::optional<std::int64_t> env_integer(const char* name) {
  const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  const double number = parse_number(text != nullptr ? text : "").value_or(-1);
  if (number >= 0 && number <= 1e9) return static_cast<std::int64_t>(number);
  return std::nullopt;
}

/// This task's position in its job array; 0 if there is none.
std::int64_t array_index() {
  const std::int64_t offset =
      env_integer("SLURM_ARRAY_TASK_ID").value_or(0) - env_integer("SLURM_ARRAY_TASK_MIN").value_or(0);
  return std::abs(offset) / std::max<std::int64_t>(env_integer("SLURM_ARRAY_TASK_STEP").value_or(1), 1);
}

}  // namespace

Rank Rank::of_this_process() {
  for (const Launcher& launcher : launchers) {
    const auto rank = env_integer(launcher.rank);
    const auto local_rank = env_integer(launcher.local_rank);
    if (!rank || !local_rank) continue;
    // The tasks of an array may share a node and see the same GPUs, so each starts at another one.
    const std::int64_t offset = array_index() * env_integer(launcher.size).value_or(1);
    return {*rank == 0, static_cast<int>((offset + *local_rank) % std::numeric_limits<int>::max())};
  }
  return {true, static_cast<int>(array_index())};
}

}  // namespace warpglass
