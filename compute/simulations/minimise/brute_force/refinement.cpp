// Each level is a grid of nine nodes a side, centred on the best point of the level before.
#include "compute/simulations/minimise/brute_force/refinement.h"

namespace warpglass::minimise {

Refinement::Refinement(std::span<const Sample> minima, std::span<const GridAxis> grid_axes, int levels)
    : levels_(levels) {
  constexpr std::size_t max_minima = 16;
  Coordinates spacing{};
  std::ranges::transform(grid_axes, spacing.begin(), &GridAxis::spacing);
  for (const Sample& minimum : minima.first(std::min(minima.size(), max_minima)))
    histories_.push_back({{minimum, spacing}});
}

void Refinement::advance(const Problem& problem) {
  constexpr int finer = 4;
  constexpr int side = 2 * finer + 1;
  constexpr int max_moves = 200;
  if (finished()) return;
  std::vector<Level>& history = histories_[done_ % histories_.size()];
  Level level{moved_to_.value_or(history.back().best), history.back().spacing};
  for (double& spacing : level.spacing) spacing /= finer;

  const Sample centre = level.best;
  std::vector<Sample> nodes(static_cast<std::size_t>(std::pow(side, problem.dimension())), centre);
  for (int number = 0; number < std::ssize(nodes); ++number) {
    for (int axis = 0, rest = number; axis < problem.dimension(); ++axis, rest /= side)
      nodes[number].point[axis] += (rest % side - finer) * level.spacing[axis];
    nodes[number].point = problem.clamped(nodes[number].point);
  }
  problem.sample(nodes);
  evaluations_ += static_cast<double>(nodes.size());
  level.best = std::ranges::min(centre, std::ranges::min(nodes, {}, &Sample::value), {}, &Sample::value);

  // If the lowest node is on the grid's edge, the valley goes on. So the grid follows it before shrinking.
  bool on_edge = false;
  for (int axis = 0; axis < problem.dimension(); ++axis)
    on_edge = on_edge ||
              std::abs(level.best.point[axis] - centre.point[axis]) > (finer - 0.5) * level.spacing[axis];
  if (on_edge && ++moves_ < max_moves) {
    moved_to_ = level.best;
    return;
  }
  history.push_back(level);
  moved_to_.reset();
  moves_ = 0;
  ++done_;
}

}  // namespace warpglass::minimise
