#include "compute/formula/lookup.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "compute/core/error.h"

namespace warpglass {
namespace {

/// A grid whose edges differ from the simulation's by less than this fraction of a cell is aligned with it.
constexpr double alignment = 1e-4;

bool overlap(Rectangle a, Rectangle b) {
  return a.x.low < b.x.high && b.x.low < a.x.high && a.y.low < b.y.high && b.y.low < a.y.high;
}

Rectangle extent_in(const Samples& grid, const std::optional<Region>& region) {
  if (!grid.extent)
    return region ? region->extent : Rectangle{{0, 1.0 * grid.cells.x}, {0, 1.0 * grid.cells.y}};
  if (!region || !region->degrees) return *grid.extent;
  // A grid that lies over a terrain in degrees is in degrees too, whether or not its file says so.
  if (!grid.in_degrees && !overlap(*grid.extent, *region->degrees)) return *grid.extent;
  // One file may count longitude from −180, and the other from 0.
  const double turns = 360 * std::round((region->degrees->x.at(0.5) - grid.extent->x.at(0.5)) / 360);
  const auto in_metres = [&](double longitude, double latitude) {
    return region->extent.at(region->degrees->share_of({longitude + turns, latitude}));
  };
  const Point low = in_metres(grid.extent->x.low, grid.extent->y.low);
  const Point high = in_metres(grid.extent->x.high, grid.extent->y.high);
  return {{low.x, high.x}, {low.y, high.y}};
}

/// In cells from the first centre, or NaN beyond the edges.
double position_in(Interval edges, int cells, double coordinate) {
  const double position = edges.share_of(coordinate) * cells - 0.5;
  if (!Interval{-0.5 - alignment, cells - 0.5 + alignment}.contains(position)) return NAN;
  const double whole = std::round(position);
  return std::clamp(std::abs(position - whole) < alignment ? whole : position, 0.0, cells - 1.0);
}

}  // namespace

Lookup::Lookup(const DataFile& file, const std::optional<Region>& region)
    : samples_(blaming(file.key(), [&] { return file.read(file.path); })) {
  if (file.kind == DataFile::Kind::series) return;
  extent_ = extent_in(*samples_, region);
  if (!region || overlap(extent_, region->extent)) return;
  const auto text_of = [](Rectangle box) {
    return std::format("x {:.9g} to {:.9g} and y {:.9g} to {:.9g}", box.x.low, box.x.high, box.y.low,
                       box.y.high);
  };
  throw InputError(file.key(), std::format("{} spans {}, which misses the simulation's {}", file.path,
                                           text_of(extent_), text_of(region->extent)));
}

double Lookup::at_time(double time) const {
  const std::vector<double>& times = samples_->times;
  const std::vector<double>& values = samples_->values;
  if (std::isnan(time)) return time;
  const std::size_t after = std::ranges::upper_bound(times, time) - times.begin();
  if (after == 0 || after == times.size()) return after == 0 ? values.front() : values.back();
  return std::lerp(values[after - 1], values[after], Interval{times[after - 1], times[after]}.share_of(time));
}

double Lookup::nearest(double x, double y) const {
  const double column = std::round(position_in(extent_.x, samples_->cells.x, x));
  const double row = std::round(position_in(extent_.y, samples_->cells.y, y));
  const double cell = row * samples_->cells.x + column;
  return std::isnan(cell) ? NAN : samples_->values[static_cast<std::size_t>(cell)];
}

double Lookup::interpolated(double x, double y) const {
  const double column = position_in(extent_.x, samples_->cells.x, x);
  const double row = position_in(extent_.y, samples_->cells.y, y);
  if (std::isnan(column + row)) return NAN;
  // Not std::lerp, which can swallow a NaN.
  const auto between = [](double position, const auto& value_at) {
    const double first = value_at(std::floor(position));
    return first + (position - std::floor(position)) * (value_at(std::ceil(position)) - first);
  };
  const double value = between(row, [&](double whole_row) {
    return between(column, [&](double whole_column) {
      return samples_->values[static_cast<std::size_t>(whole_row * samples_->cells.x + whole_column)];
    });
  });
  return std::isnan(value) ? nearest(x, y) : value;
}

}  // namespace warpglass
