// A folder of one run's results, as `compute` and `sweep` write it.
#pragma once

#include "app/cli/batch.h"

namespace warpglass {

/// Writes summary.json last, so that it vouches for the files beside it. Throws RunError.
void write_results(const std::filesystem::path& folder, const Scene& scene, const Device& device,
                   const Outcome& outcome);

struct SavedRun {
  Snapshot snapshot;  ///< Its scalars, and the fields that were asked for.
  double kernel_seconds = 0;
};

/// Nothing unless the folder holds a whole run.
std::optional<SavedRun> read_results(const std::filesystem::path& folder, const SimulationType& type,
                                     std::span<const std::string> fields = {});

}  // namespace warpglass
