// Puts a terrain on a finer or a coarser grid.
#include <algorithm>
#include <cmath>

#include "compute/io/terrain/raster.h"
#include "compute/io/terrain/terrain.h"

namespace warpglass {
namespace {

/// The next height in a line of three that ends with `last`. A steady slope is continued, but a step is not.
double extrapolated(double first, double second, double last) {
  const double before = second - first;
  const double after = last - second;
  return before * after > 0 ? last + (std::abs(before) < std::abs(after) ? before : after) : last;
}

/// The cell may lie one past an edge. A flat rim there would slow a river at its outlet.
double height_at(const Terrain& terrain, int x, int y) {
  const Size cells = terrain.cells;
  const auto beyond = [](int index, int count, const auto& at) {
    const int edge = index < 0 ? 0 : count - 1;
    const int inwards = edge - index;
    return count < 3 ? at(edge) : extrapolated(at(edge + 2 * inwards), at(edge + inwards), at(edge));
  };
  const auto in_row = [&](int row) {
    const auto at = [&](int column) {
      return terrain.heights[static_cast<std::size_t>(row) * cells.x + column];
    };
    return x < 0 || x >= cells.x ? beyond(x, cells.x, at) : at(x);
  };
  return y < 0 || y >= cells.y ? beyond(y, cells.y, in_row) : in_row(y);
}

/// The two old cells around a new cell's centre, and the second one's weight.
struct Neighbours {
  Neighbours(int new_index, int new_count, int old_count) {
    const double position = (new_index + 0.5) * old_count / new_count - 0.5;
    first = static_cast<int>(std::floor(position));
    second = static_cast<int>(std::ceil(position));
    weight = position - first;
  }
  /// This avoids std::lerp, which can swallow a NaN.
  [[nodiscard]] double mix(double at_first, double at_second) const {
    return at_first + weight * (at_second - at_first);
  }
  [[nodiscard]] int nearest() const { return weight < 0.5 ? first : second; }

  int first;
  int second;
  double weight;
};

std::vector<double> interpolated(const Terrain& terrain, Size new_cells) {
  std::vector<double> result;
  result.reserve(new_cells.count());
  for (int row = 0; row < new_cells.y; ++row) {
    const Neighbours y(row, new_cells.y, terrain.cells.y);
    for (int column = 0; column < new_cells.x; ++column) {
      const Neighbours x(column, new_cells.x, terrain.cells.x);
      const auto along = [&](int old_row) {
        return x.mix(height_at(terrain, x.first, old_row), height_at(terrain, x.second, old_row));
      };
      const double smooth = y.mix(along(y.first), along(y.second));
      result.push_back(std::isnan(smooth) ? height_at(terrain, x.nearest(), y.nearest()) : smooth);
    }
  }
  return result;
}

/// No new centre need fall on a crest that is one cell wide, and one that runs diagonally sags to half its
/// height between its cells. So each crest is drawn again, as a line of new cells.
void keep_crests(std::span<double> heights, Size new_cells, const Terrain& terrain) {
  const double scale_x = 1.0 * new_cells.x / terrain.cells.x;
  const double scale_y = 1.0 * new_cells.y / terrain.cells.y;
  const auto steps = static_cast<int>(std::ceil(std::max(scale_x, scale_y)));
  for (int y = 0; y < terrain.cells.y; ++y) {
    for (int x = 0; x < terrain.cells.x; ++x) {
      const auto at = [&](int dx, int dy) { return height_at(terrain, x + dx, y + dy); };
      const auto stands_above = [&](int dx, int dy) {
        return at(0, 0) > at(dx, dy) && at(0, 0) > at(-dx, -dy);
      };
      const auto draw_towards = [&](int dx, int dy) {
        for (int step = 0; step <= steps; ++step) {
          const double fraction = 1.0 * step / steps;
          const auto column = static_cast<int>(std::floor((x + 0.5 + fraction * dx) * scale_x));
          const auto row = static_cast<int>(std::floor((y + 0.5 + fraction * dy) * scale_y));
          if (column < 0 || column >= new_cells.x || row < 0 || row >= new_cells.y) return;
          double& height = heights[static_cast<std::size_t>(row) * new_cells.x + column];
          height = std::max(height, at(0, 0) + fraction * (at(dx, dy) - at(0, 0)));
        }
      };
      const bool runs_along_x = stands_above(0, 1);
      const bool runs_along_y = stands_above(1, 0);
      if (!runs_along_x && !runs_along_y) continue;
      for (const int dx_sign : {-1, 1}) {
        if (runs_along_x) draw_towards(dx_sign, 0);
        if (runs_along_y) draw_towards(0, dx_sign);
        for (const int dy : {-1, 1}) {
          if (std::min(at(dx_sign, dy), at(0, 0)) > std::max(at(dx_sign, 0), at(0, dy)))
            draw_towards(dx_sign, dy);
        }
      }
    }
  }
}

/// Each new cell is the mean of the old ones that it covers, by area. It has data if half of that area has.
std::vector<double> averaged(const Terrain& terrain, Size new_cells) {
  const auto span_of = [](int index, int new_count, int old_count) {
    return Interval{1.0 * index * old_count / new_count, (index + 1.0) * old_count / new_count};
  };
  const auto overlap = [](Interval span, int cell) {
    return std::min(span.high, cell + 1.0) - std::max<double>(span.low, cell);
  };
  std::vector<double> result;
  result.reserve(new_cells.count());
  for (int row = 0; row < new_cells.y; ++row) {
    const Interval up = span_of(row, new_cells.y, terrain.cells.y);
    for (int column = 0; column < new_cells.x; ++column) {
      const Interval across = span_of(column, new_cells.x, terrain.cells.x);
      double sum = 0;
      double area = 0;
      for (auto y = static_cast<int>(up.low); y < up.high; ++y) {
        for (auto x = static_cast<int>(across.low); x < across.high; ++x) {
          const double height = terrain.heights[static_cast<std::size_t>(y) * terrain.cells.x + x];
          if (std::isnan(height)) continue;
          sum += overlap(across, x) * overlap(up, y) * height;
          area += overlap(across, x) * overlap(up, y);
        }
      }
      result.push_back(2 * area >= across.width() * up.width() ? sum / area : NAN);
    }
  }
  return result;
}

}  // namespace

std::vector<double> Terrain::resampled(Size new_cells) const {
  if (new_cells == cells) return heights;
  if (new_cells.x >= cells.x && new_cells.y >= cells.y) {
    std::vector<double> result = interpolated(*this, new_cells);
    keep_crests(result, new_cells, *this);
    return result;
  }
  std::vector<double> result = averaged(*this, new_cells);
  keep_barriers(result, new_cells, std::vector<float>(heights.begin(), heights.end()), cells);
  return result;
}

}  // namespace warpglass
