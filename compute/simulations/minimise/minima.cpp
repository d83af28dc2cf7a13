// Finds neighbouring samples with a spatial hash, since there may be a million of them.
#include "compute/simulations/minimise/minima.h"

#include <numeric>
#include <unordered_map>

namespace warpglass::minimise {
namespace {

/// A spatial hash, for finding points that are less than `radius` apart along every axis. Its key is a
/// slanted projection into two dimensions. That keeps neighbours close, and spreads out the nodes of a grid.
class SpatialHash {
 public:
  explicit SpatialHash(const Coordinates& radius) : radius_(radius) {}

  void add(const Coordinates& point, int number) {
    buckets_.emplace(key_of(point), std::pair(point, number));
  }

  /// Returns the lowest number that a neighbour was added with, or −1 if there is none.
  [[nodiscard]] int first_neighbour(const Coordinates& point) const {
    const std::int64_t key = key_of(point);
    int first = -1;
    for (int bucket = 0; bucket < 9; ++bucket) {
      const auto [begin, end] = buckets_.equal_range(key + (bucket / 3 - 1) * row_stride + bucket % 3 - 1);
      for (auto other = begin; other != end; ++other) {
        const auto& [position, number] = other->second;
        if ((first < 0 || number < first) && is_near(point, position)) first = number;
      }
    }
    return first;
  }

 private:
  static constexpr std::int64_t row_stride = 1'000'003;

  [[nodiscard]] bool is_near(const Coordinates& a, const Coordinates& b) const {
    for (int axis = 0; axis < max_dimensions; ++axis) {
      if (radius_[axis] > 0 && std::abs(a[axis] - b[axis]) >= radius_[axis]) return false;
    }
    return true;
  }

  [[nodiscard]] std::int64_t key_of(const Coordinates& point) const {
    // The magnitudes of each direction's weights add up to 1, so a neighbour is at most one bucket away.
    constexpr std::array<Point, max_dimensions> weights{
        {{0.31, 0.13}, {0.26, -0.35}, {0.19, 0.23}, {0.14, -0.11}, {0.10, 0.18}}};
    Point projected;
    for (int axis = 0; axis < max_dimensions && radius_[axis] > 0; ++axis) {
      const double position = std::clamp(point[axis] / radius_[axis], -1e12, 1e12);
      projected = {projected.x + weights.at(axis).x * position, projected.y + weights.at(axis).y * position};
    }
    return static_cast<std::int64_t>(std::floor(projected.x)) * row_stride +
           static_cast<std::int64_t>(std::floor(projected.y));
  }

  Coordinates radius_;
  std::unordered_multimap<std::int64_t, std::pair<Coordinates, int>> buckets_;
};

/// A million simplexes end at only a few thousand points. So this first pass keeps just the lowest sample in
/// each cell of a very fine grid.
Clusters cluster_by_cell(const Problem& problem, std::span<const Sample> samples) {
  constexpr int cells = 4095;
  Clusters clusters{{}, std::vector<int>(samples.size(), -1)};
  std::unordered_map<std::int64_t, int> cluster_of_cell;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (!std::isfinite(samples[i].value)) continue;
    std::int64_t cell = 0;
    for (int axis = 0; axis < problem.dimension(); ++axis) {
      const double fraction =
          std::clamp(problem.axes[axis].bounds.fraction_of(samples[i].point[axis]), 0.0, 1.0);
      cell = cell * (cells + 1) + static_cast<int>(fraction * cells);
    }
    const auto [entry, is_new] = cluster_of_cell.try_emplace(cell, static_cast<int>(clusters.minima.size()));
    Sample& lowest = is_new ? clusters.minima.emplace_back() : clusters.minima[entry->second];
    if (samples[i].value < lowest.value) lowest = samples[i];
    clusters.minimum_of[i] = entry->second;
  }
  return clusters;
}

}  // namespace

Clusters cluster_minima(const Problem& problem, std::span<const Sample> samples) {
  Clusters cells = cluster_by_cell(problem, samples);
  std::vector<int> order(cells.minima.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int cell) { return cells.minima[cell].value; });

  Coordinates radius{};
  for (int axis = 0; axis < problem.dimension(); ++axis)
    radius[axis] = 1e-3 * problem.axes[axis].bounds.width();
  SpatialHash kept(radius);
  Clusters result{{}, std::move(cells.minimum_of)};
  std::vector<int> minimum_of_cell(order.size());
  for (const int cell : order) {
    int& minimum = minimum_of_cell[cell] = kept.first_neighbour(cells.minima[cell].point);
    if (minimum >= 0) continue;
    minimum = static_cast<int>(result.minima.size());
    kept.add(result.minima.emplace_back(cells.minima[cell]).point, minimum);
  }
  for (int& minimum : result.minimum_of) minimum = minimum < 0 ? -1 : minimum_of_cell[minimum];
  return result;
}

std::vector<Sample> local_minima(std::span<const Sample> lowest, std::span<const GridAxis> grid_axes,
                                 bool breaks_ties) {
  Coordinates radius{};
  std::ranges::transform(grid_axes, radius.begin(),
                         [](const GridAxis& grid_axis) { return 1.5 * grid_axis.spacing(); });
  // A lower neighbour would be among the lowest nodes too, so the rest of the grid need not be searched.
  SpatialHash seen(radius);
  std::vector<Sample> minima;
  for (int i = 0; i < std::ssize(lowest) && std::isfinite(lowest[i].value); ++i) {
    const int other = seen.first_neighbour(lowest[i].point);
    // Nodes that tie by symmetry differ in their last bits.
    if (other < 0 ||
        (!breaks_ties && lowest[other].value >= lowest[i].value - 1e-13 * std::abs(lowest[i].value)))
      minima.push_back(lowest[i]);
    seen.add(lowest[i].point, i);
  }
  return minima;
}

}  // namespace warpglass::minimise
