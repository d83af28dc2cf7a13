// Reads the rank from the launcher's environment variables. A job array and a launcher combine: each task of
// the array may start several processes.
#include "app/cli/compute/cluster.h"

#include <cmath>
#include <cstdlib>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

std::optional<std::size_t> env_integer(const char* name) {
  const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  if (text == nullptr || *text == '\0') return std::nullopt;
  const double number = parse_number(text).value_or(-1);
  if (number < 0 || number > 1e9 || number != std::floor(number))
    throw InputError(formatted("{} should be a whole number, but it is {}", name, excerpt(text)));
  return static_cast<std::size_t>(number);
}

std::optional<Rank> rank_from(const char* index_name, const char* count_name, const char* local_name) {
  const auto index = env_integer(index_name);
  const auto count = env_integer(count_name);
  if (!index || !count) return std::nullopt;
  if (*index >= *count)
    throw InputError(formatted("{} is {}, but {} is only {}", index_name, *index, count_name, *count));
  return Rank{*index, *count, static_cast<int>(env_integer(local_name).value_or(*index))};
}

std::optional<Rank> launched_rank() {
  // An mpirun inside a Slurm job leaves Slurm's variables as the batch script had them, so MPI's are read
  // first.
  if (auto rank = rank_from("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK"))
    return rank;
  if (auto rank = rank_from("PMI_RANK", "PMI_SIZE",
                            env_integer("MPI_LOCALRANKID") ? "MPI_LOCALRANKID" : "SLURM_LOCALID"))
    return rank;
  if (auto rank = rank_from("SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID")) return rank;
  // A batch script is task 0 of all the tasks that its job asked for, but without srun it runs alone.
  if (env_integer("SLURM_JOB_ID") && env_integer("SLURM_PROCID") == 0) return std::nullopt;
  return rank_from("SLURM_PROCID", "SLURM_NTASKS", "SLURM_LOCALID");
}

Rank array_rank() {
  const auto id = env_integer("SLURM_ARRAY_TASK_ID");
  const auto count = env_integer("SLURM_ARRAY_TASK_COUNT");
  if (!id || !count || count == 1) return {};
  const std::size_t first = env_integer("SLURM_ARRAY_TASK_MIN").value_or(0);
  const std::size_t step = std::max<std::size_t>(env_integer("SLURM_ARRAY_TASK_STEP").value_or(1), 1);
  const std::size_t last = first + (*count - 1) * step;
  if (*id < first || *id > last || env_integer("SLURM_ARRAY_TASK_MAX").value_or(last) != last)
    throw InputError(
        "a job array with gaps cannot share out a sweep; use a whole range, such as --array=0-7");
  const std::size_t index = (*id - first) / step;
  return {index, *count, static_cast<int>(index)};
}

}  // namespace

Rank Rank::of_this_process() {
  const Rank array = array_rank();
  const std::optional<Rank> launched = launched_rank();
  if (!launched) return array;
  return {array.index * launched->count + launched->index, array.count * launched->count,
          launched->local_rank};
}

}  // namespace warpglass
