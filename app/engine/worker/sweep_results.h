// The results of a sweep as a picture shows them: a thumbnail and the scalars of each run.
#pragma once

#include "app/scene/sweep_plan.h"

namespace warpglass {

struct SweepResults {
  struct Tile {
    std::shared_ptr<const Snapshot> snapshot;  ///< Null if the run has failed, or is still to come.
    std::string failure;
  };
  static constexpr std::size_t max_tiles = 2500;

  explicit SweepResults(SweepPlan sweep) : plan(std::move(sweep)), tiles(plan.runs()) {}

  /// Keeps a small copy of a run's fields and images, in the host's memory, and its scalars.
  void add(std::size_t run, const Snapshot& snapshot);

  /// The scalars that are plain numbers.
  [[nodiscard]] std::vector<Quantity> scalars() const;
  /// That scalar's value in each run; NaN where a run lacks it.
  [[nodiscard]] std::vector<double> values_of(const std::string& scalar) const;

  /// A row for each run. An axis whose values are not numbers gives their index in its list, from 1.
  [[nodiscard]] Table table() const;

  /// The first axis runs along the columns, and the others down the rows.
  [[nodiscard]] std::size_t columns() const { return plan.axes().front().values.size(); }
  [[nodiscard]] std::size_t rows() const { return plan.runs() / columns(); }

  SweepPlan plan;
  std::vector<Tile> tiles;
  std::size_t done = 0;         ///< How many runs have finished or failed.
  double fraction_of_next = 0;  ///< How far the run under way has come.
};

/// A run's scalars, with the norms of a comparison after them.
std::vector<Scalar> all_scalars(const Snapshot& snapshot);

}  // namespace warpglass
