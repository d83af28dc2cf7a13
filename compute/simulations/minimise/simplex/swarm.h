#pragma once

#include "compute/simulations/minimise/objective.h"
#include "compute/simulations/minimise/simplex/seeker_kernels.h"

namespace warpglass::minimise {

/// `tolerance` is a share of the bounds' width.
Arena arena_of(const Problem& problem, const Coordinates& steps, double tolerance);
/// A seeker with one attempt, from a given point.
Seeker seeker_at(const Coordinates& start, const Arena& arena, int dimension, bool is_confined);
std::vector<Sample> vertices_of(const Simplex& simplex, int dimension);

/// Seekers on the host's threads, in double.
class Swarm {
 public:
  /// The first `drawn` of them leave trails.
  Swarm(const Arena& arena, const SeekerRules& rules, std::vector<Seeker> seekers, std::size_t drawn);

  /// Each that has not finished makes that many evaluations.
  void run(const Problem& problem, int rounds);

  [[nodiscard]] bool finished() const { return unfinished_ == 0; }
  [[nodiscard]] double evaluations() const { return evaluations_; }
  [[nodiscard]] std::span<const Seeker> seekers() const { return seekers_; }
  [[nodiscard]] Sample standing(std::size_t seeker, int dimension) const;
  /// The first few lowest vertices of each one's present attempt.
  [[nodiscard]] std::span<const std::vector<Sample>> trails() const { return trails_; }

 private:
  /// Gives the number of evaluations.
  std::int64_t run_some(const Problem& problem, std::size_t begin, std::size_t end, int rounds);
  void extend_trail(std::size_t seeker, int dimension);

  Arena arena_;
  SeekerRules rules_;
  std::vector<Seeker> seekers_;
  std::vector<std::vector<Sample>> trails_;
  std::ptrdiff_t unfinished_;
  double evaluations_ = 0;
};

}  // namespace warpglass::minimise
