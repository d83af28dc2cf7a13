// Keeps levees and dams when a terrain is coarsened, by flooding the fine terrain between neighbouring coarse
// cells.
#include "compute/io/terrain/raster.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>
#include <queue>
#include <utility>
#include <vector>

#include "compute/device/cpu/loops.h"

namespace warpglass {
namespace {

constexpr float wall = std::numeric_limits<float>::infinity();

/// A column and a row.
struct Cell {
  int x = 0;
  int y = 0;
};

/// A rectangle of fine cells, up to but not including `end`.
struct Window {
  Cell first;
  Cell end;
};

class FineTerrain {
 public:
  FineTerrain(std::span<const float> heights, Size cells, Size coarse)
      : heights_(heights), cells_(cells), coarse_(coarse) {}

  [[nodiscard]] float at(Cell cell) const {
    const float height = heights_[static_cast<std::size_t>(cell.y) * cells_.x + cell.x];
    return std::isnan(height) ? wall : height;
  }

  /// The fine cells under the coarse cells from `first` to `last`, as far as those exist.
  [[nodiscard]] Window under(Cell first, Cell last) const {
    const auto edge = [](int index, int coarse, int fine) {
      return static_cast<int>((std::int64_t{std::clamp(index, 0, coarse)} * fine + coarse / 2) / coarse);
    };
    return {{edge(first.x, coarse_.x, cells_.x), edge(first.y, coarse_.y, cells_.y)},
            {edge(last.x + 1, coarse_.x, cells_.x), edge(last.y + 1, coarse_.y, cells_.y)}};
  }

  struct Extremes {
    Cell lowest;
    float highest = -wall;
  };
  [[nodiscard]] Extremes extremes_under(Cell coarse) const {
    const Window window = under(coarse, coarse);
    Extremes found{window.first};
    for (int y = window.first.y; y < window.end.y; ++y) {
      for (int x = window.first.x; x < window.end.x; ++x) {
        if (at({x, y}) < at(found.lowest)) found.lowest = {x, y};
        found.highest = std::max(found.highest, at({x, y}));
      }
    }
    return found;
  }

  /// The lowest level, of at least `floor`, at which water joins two cells without leaving the window.
  [[nodiscard]] float pass_height(Cell from, Cell to, Window window, float floor) const {
    if (highest_on_corner_path(from, to) <= floor || highest_on_corner_path(to, from) <= floor) return floor;
    const int width = window.end.x - window.first.x;
    std::vector<bool> seen(static_cast<std::size_t>(width) * (window.end.y - window.first.y));
    using Step = std::pair<float, Cell>;
    const auto is_higher = [](const Step& a, const Step& b) { return a.first > b.first; };
    std::priority_queue<Step, std::vector<Step>, decltype(is_higher)> frontier(is_higher);
    float level = floor;
    for (frontier.emplace(at(from), from); level < wall && !frontier.empty();) {
      const auto [height, cell] = frontier.top();
      frontier.pop();
      level = std::max(level, height);
      if (cell.x == to.x && cell.y == to.y) break;
      for (const Cell next : {Cell{cell.x - 1, cell.y}, Cell{cell.x + 1, cell.y}, Cell{cell.x, cell.y - 1},
                              Cell{cell.x, cell.y + 1}}) {
        if (next.x < window.first.x || next.x >= window.end.x || next.y < window.first.y ||
            next.y >= window.end.y)
          continue;
        auto mark = seen[static_cast<std::size_t>(next.y - window.first.y) * width + next.x - window.first.x];
        if (!mark) frontier.emplace(at(next), next);
        mark = true;
      }
    }
    return level;
  }

 private:
  /// Follows the path along x and then along y. On most ground, that shows at once that nothing is in the
  /// way.
  [[nodiscard]] float highest_on_corner_path(Cell from, Cell to) const {
    float highest = -wall;
    for (int x = std::min(from.x, to.x); x <= std::max(from.x, to.x); ++x)
      highest = std::max(highest, at({x, from.y}));
    for (int y = std::min(from.y, to.y); y <= std::max(from.y, to.y); ++y)
      highest = std::max(highest, at({to.x, y}));
    return highest;
  }

  std::span<const float> heights_;
  Size cells_;
  Size coarse_;
};

/// A crest between two coarse cells. `holder` is the one that should be raised to it.
struct Barrier {
  std::size_t holder;
  std::size_t other;
  float crest;
  auto operator<=>(const Barrier&) const = default;
};

/// Each coarse cell stands for its lowest point, which is on one side of any barrier that crosses it.
void find_barrier(const FineTerrain& fine, std::span<const double> heights, int columns, Cell a, Cell b,
                  std::vector<Barrier>& found) {
  const std::size_t first = static_cast<std::size_t>(a.y) * columns + a.x;
  const std::size_t second = static_cast<std::size_t>(b.y) * columns + b.x;
  if (std::isnan(heights[first] + heights[second])) return;
  const FineTerrain::Extremes in_a = fine.extremes_under(a);
  const FineTerrain::Extremes in_b = fine.extremes_under(b);
  const auto sill = static_cast<float>(std::max(heights[first], heights[second]));
  const float crest =
      fine.pass_height(in_a.lowest, in_b.lowest, fine.under({a.x - 1, a.y - 1}, {b.x + 1, b.y + 1}), sill);
  // Rough ground has passes too, but they barely rise over the averages, or over the ground beside them.
  const float relief = crest - std::max(fine.at(in_a.lowest), fine.at(in_b.lowest));
  const bool is_barrier = crest > sill && crest - sill >= 0.02F * relief && crest - sill <= 2 * relief;
  if (!is_barrier) return;
  const bool is_in_a =
      std::pair(in_a.highest >= crest, heights[first]) >= std::pair(in_b.highest >= crest, heights[second]);
  found.push_back({is_in_a ? first : second, is_in_a ? second : first, crest});
}

}  // namespace

void keep_barriers(std::span<double> heights, Size cells, std::span<const float> fine, Size fine_cells) {
  const FineTerrain terrain(fine, fine_cells, cells);
  std::vector<Barrier> barriers;
  std::mutex mutex;
  cpu::parallel_for(cells.y, 8, [&](std::size_t begin, std::size_t end) {
    std::vector<Barrier> found;
    for (auto y = static_cast<int>(begin); std::cmp_less(y, end); ++y) {
      for (int x = 0; x < cells.x; ++x) {
        if (x + 1 < cells.x) find_barrier(terrain, heights, cells.x, {x, y}, {x + 1, y}, found);
        if (y + 1 < cells.y) find_barrier(terrain, heights, cells.x, {x, y}, {x, y + 1}, found);
      }
    }
    const std::scoped_lock lock(mutex);
    barriers.insert(barriers.end(), found.begin(), found.end());
  });
  // The order must not depend on the threads, since one raised cell can spare the next.
  std::ranges::sort(barriers);
  for (const auto [holder, other, crest] : barriers) {
    if (heights[holder] < crest && heights[other] < crest) heights[holder] = crest < wall ? crest : NAN;
  }
}

}  // namespace warpglass
