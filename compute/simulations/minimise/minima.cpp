#include "compute/simulations/minimise/minima.h"

#include <numeric>
#include <unordered_map>

namespace warpglass::minimise {
namespace {

/// Finds points that are less than `reach` apart along every axis, without looking at the rest. They are
/// filed by two slanted shadows, in which neighbours stay close while the points of a lattice spread out.
class Neighbours {
 public:
  explicit Neighbours(const Coordinates& reach) : reach_(reach) {}

  void add(const Coordinates& point, int number) { filed_.emplace(key_of(point), std::pair(point, number)); }

  /// The lowest number of a neighbour; or −1.
  [[nodiscard]] int first_near(const Coordinates& point) const {
    const std::int64_t key = key_of(point);
    int first = -1;
    for (int box = 0; box < 9; ++box) {
      const auto [begin, end] = filed_.equal_range(key + (box / 3 - 1) * row + box % 3 - 1);
      for (auto other = begin; other != end; ++other) {
        const auto& [place, number] = other->second;
        if ((first < 0 || number < first) && is_near(point, place)) first = number;
      }
    }
    return first;
  }

 private:
  static constexpr std::int64_t row = 1'000'003;

  [[nodiscard]] bool is_near(const Coordinates& a, const Coordinates& b) const {
    for (int axis = 0; axis < max_dimensions; ++axis) {
      if (reach_[axis] > 0 && std::abs(a[axis] - b[axis]) >= reach_[axis]) return false;
    }
    return true;
  }

  [[nodiscard]] std::int64_t key_of(const Coordinates& point) const {
    // The sizes of each shadow's weights add up to 1.
    constexpr std::array<Point, max_dimensions> weights{
        {{0.31, 0.13}, {0.26, -0.35}, {0.19, 0.23}, {0.14, -0.11}, {0.10, 0.18}}};
    Point shadow;
    for (int axis = 0; axis < max_dimensions && reach_[axis] > 0; ++axis) {
      const double place = std::clamp(point[axis] / reach_[axis], -1e12, 1e12);
      shadow = {shadow.x + weights.at(axis).x * place, shadow.y + weights.at(axis).y * place};
    }
    return static_cast<std::int64_t>(std::floor(shadow.x)) * row +
           static_cast<std::int64_t>(std::floor(shadow.y));
  }

  Coordinates reach_;
  std::unordered_multimap<std::int64_t, std::pair<Coordinates, int>> filed_;
};

/// A million simplexes end in a few thousand places. So first keep only the lowest sample of each tiny cell.
Grouping group_by_cell(const Problem& problem, std::span<const Sample> samples) {
  constexpr int cells = 4095;
  Grouping grouping{{}, std::vector<int>(samples.size(), -1)};
  std::unordered_map<std::int64_t, int> groups;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    if (!std::isfinite(samples[i].value)) continue;
    std::int64_t cell = 0;
    for (int axis = 0; axis < problem.dimension(); ++axis) {
      const double fraction =
          std::clamp(problem.axes[axis].bounds.fraction_of(samples[i].point[axis]), 0.0, 1.0);
      cell = cell * (cells + 1) + static_cast<int>(fraction * cells);
    }
    const auto [entry, is_new] = groups.try_emplace(cell, static_cast<int>(grouping.minima.size()));
    Sample& lowest = is_new ? grouping.minima.emplace_back() : grouping.minima[entry->second];
    if (samples[i].value < lowest.value) lowest = samples[i];
    grouping.minimum_of[i] = entry->second;
  }
  return grouping;
}

}  // namespace

Grouping group_minima(const Problem& problem, std::span<const Sample> samples) {
  Grouping cells = group_by_cell(problem, samples);
  std::vector<int> order(cells.minima.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int cell) { return cells.minima[cell].value; });

  Coordinates reach{};
  for (int axis = 0; axis < problem.dimension(); ++axis)
    reach[axis] = 1e-3 * problem.axes[axis].bounds.width();
  Neighbours kept(reach);
  Grouping result{{}, std::move(cells.minimum_of)};
  std::vector<int> minimum_of_cell(order.size());
  for (const int cell : order) {
    int& minimum = minimum_of_cell[cell] = kept.first_near(cells.minima[cell].point);
    if (minimum >= 0) continue;
    minimum = static_cast<int>(result.minima.size());
    kept.add(result.minima.emplace_back(cells.minima[cell]).point, minimum);
  }
  for (int& minimum : result.minimum_of) minimum = minimum < 0 ? -1 : minimum_of_cell[minimum];
  return result;
}

std::vector<Sample> local_minima(std::span<const Sample> lowest, std::span<const Ruler> rulers,
                                 bool ties_too) {
  Coordinates reach{};
  std::ranges::transform(rulers, reach.begin(), [](const Ruler& ruler) { return 1.5 * ruler.spacing(); });
  // A lower neighbour would be among the lowest too, so no other node needs a look.
  Neighbours seen(reach);
  std::vector<Sample> minima;
  for (int i = 0; i < std::ssize(lowest) && std::isfinite(lowest[i].value); ++i) {
    const int other = seen.first_near(lowest[i].point);
    // Nodes that tie by symmetry differ in their last bits.
    if (other < 0 ||
        (!ties_too && lowest[other].value >= lowest[i].value - 1e-13 * std::abs(lowest[i].value)))
      minima.push_back(lowest[i]);
    seen.add(lowest[i].point, i);
  }
  return minima;
}

}  // namespace warpglass::minimise
