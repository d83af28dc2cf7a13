// A batch of simplexes on the host, in double precision.
#pragma once

#include "compute/simulations/minimise/problem/objective.h"
#include "compute/simulations/minimise/simplex/restart_kernels.h"

namespace warpglass::minimise {

/// `tolerance` is a fraction of the bounds' width. A step of zero stands for a tenth of that width.
SimplexConfig simplex_config(const Problem& problem, const Coordinates& steps, double tolerance);
/// A simplex that starts from a given point.
SimplexState state_at(const Coordinates& start, const SimplexConfig& config, int dimension, bool is_confined);
std::vector<Sample> vertices_of(const Simplex& simplex, int dimension);

class SimplexBatch {
 public:
  /// The first `drawn` simplexes record trails, for drawing.
  SimplexBatch(const SimplexConfig& config, const StartRules& rules, std::vector<SimplexState> states,
               std::size_t drawn);

  /// Each unfinished simplex makes `rounds` evaluations.
  void run(const Problem& problem, int rounds);

  [[nodiscard]] bool finished() const { return unfinished_ == 0; }
  [[nodiscard]] double evaluations() const { return evaluations_; }
  [[nodiscard]] std::span<const SimplexState> states() const { return states_; }
  [[nodiscard]] Sample best_sample(std::size_t index, int dimension) const;
  /// For each drawn simplex, the first few positions of its lowest vertex in its current attempt.
  [[nodiscard]] std::span<const std::vector<Sample>> trails() const { return trails_; }

 private:
  /// Runs the simplexes from `begin` up to `end`, and returns the number of evaluations.
  std::int64_t run_range(const Problem& problem, std::size_t begin, std::size_t end, int rounds);
  void extend_trail(std::size_t index, int dimension);

  SimplexConfig config_;
  StartRules rules_;
  std::vector<SimplexState> states_;
  std::vector<std::vector<Sample>> trails_;
  std::ptrdiff_t unfinished_;
  double evaluations_ = 0;
};

}  // namespace warpglass::minimise
