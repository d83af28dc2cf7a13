// Finds the nearest galaxies to some objects, exactly, on any back end.
#pragma once

#include "compute/simulations/astronomy/correlation/analysis.h"
#include "compute/simulations/astronomy/correlation/neighbours/nearest_kernels.h"
#include "compute/simulations/astronomy/correlation/pairs/points.h"

namespace warpglass::correlation {

/// All that is fixed about a search. A match is a search for one neighbour of each detection.
struct NeighbourPlan {
  /// Throws InputError.
  explicit NeighbourPlan(std::shared_ptr<const Survey> whole_survey);

  [[nodiscard]] bool is_match() const { return survey->settings.statistic == Statistic::match; }
  [[nodiscard]] Role role_of_queries() const { return is_match() ? Role::other : Role::galaxies; }
  [[nodiscard]] const SortedObjects& queries() const { return (*survey)[role_of_queries()]; }
  [[nodiscard]] const SortedObjects& galaxies() const { return (*survey)[Role::galaxies]; }

  std::shared_ptr<const Survey> survey;
  int k;
  KernelPoints points;
  std::vector<SearchNode> nodes;
};

struct FoundNeighbours {
  std::vector<int> indices;  ///< For each query, its k galaxies, nearest first, in the tree's order.
  double measured = 0;
  double settled = 0;  ///< How many queries the host searched for again in double.
};

class NeighbourFinder {
 public:
  NeighbourFinder(Device& device, std::shared_ptr<const NeighbourPlan> plan);

  FoundNeighbours find(Piece queries);

 private:
  /// Returns false if a galaxy that is not a candidate could be among the nearest.
  [[nodiscard]] bool rank(int query, std::span<const Candidate> candidates, std::span<int> nearest) const;

  std::shared_ptr<const NeighbourPlan> plan_;
  int kept_;
  Buffer<PairPoint> points_;
  Buffer<SearchNode> nodes_;
  Buffer<unsigned> measured_;
  Buffer<Candidate> candidates_;
};

}  // namespace warpglass::correlation
