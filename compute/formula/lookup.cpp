// Interpolates in grids and series, and lines up the clocks of several series.
#include "compute/formula/lookup.h"

#include <algorithm>
#include <cmath>

#include "compute/base/error.h"
#include "compute/base/format.h"

namespace warpglass {
namespace {

/// A grid whose edges differ from the simulation's by less than this fraction of a cell is aligned with it.
constexpr double alignment = 1e-4;

/// Returns the distance from the first cell's centre, in cells, or NaN beyond the edges.
double position_in(Interval edges, int cells, double coordinate) {
  const double position = edges.fraction_of(coordinate) * cells - 0.5;
  if (!Interval{-0.5 - alignment, cells - 0.5 + alignment}.contains(position)) return NAN;
  const double whole = std::round(position);
  return std::clamp(std::abs(position - whole) < alignment ? whole : position, 0.0, cells - 1.0);
}

}  // namespace

std::vector<Moment> first_moments(const Definitions& definitions) {
  std::vector<Moment> firsts;
  for (const DataFile& file : definitions.files) {
    if (file.kind != DataFile::Kind::series) continue;
    try {
      const std::shared_ptr<const Samples> series = file.reader->read(file, {});
      firsts.push_back({series->time_kind, series->times.front()});
    } catch (const InputError&) {
      continue;  // A formula that uses it will say why.
    }
  }
  return firsts;
}

std::optional<Moment> usual_start(std::span<const Moment> firsts) {
  const auto latest =
      std::ranges::max_element(firsts, {}, [](Moment each) { return std::pair(each.kind, each.seconds); });
  return latest == firsts.end() || latest->kind == Moment::Kind::elapsed ? std::nullopt
                                                                         : std::optional(*latest);
}

double time_offset(Moment first, const std::optional<Moment>& start) {
  using enum Moment::Kind;
  constexpr double day = 86'400;
  if (first.kind == elapsed) return start && start->kind == elapsed ? start->seconds : 0;
  if (!start) return first.seconds;
  if (start->kind == first.kind || start->kind == elapsed) return start->seconds;
  // One has a date and the other only a time of day, which is then on that date.
  const auto midnight = [](double seconds) { return day * std::floor(seconds / day); };
  return first.kind == date ? midnight(first.seconds) + start->seconds
                            : start->seconds - midnight(start->seconds);
}

Lookup::Lookup(const DataFile& file, const Definitions& definitions)
    : samples_(with_error_key(file.key(), [&] { return file.reader->read(file, definitions.region); })) {
  if (file.kind == DataFile::Kind::series) {
    const double offset =
        time_offset({samples_->time_kind, samples_->times.front()},
                    definitions.start ? definitions.start : usual_start(first_moments(definitions)));
    if (offset == 0) return;
    Samples shifted = *samples_;
    for (double& time : shifted.times) time -= offset;
    samples_ = std::make_shared<const Samples>(std::move(shifted));
    return;
  }
  const std::optional<Region>& region = definitions.region;
  extent_ = samples_->extent.value_or(
      region ? region->extent : Rectangle{{0, 1.0 * samples_->cells.x}, {0, 1.0 * samples_->cells.y}});
  if (!region || extent_.overlaps(region->extent)) return;
  const auto text_of = [](Rectangle box) {
    return formatted("x {:.9g} to {:.9g} and y {:.9g} to {:.9g}", box.x.low, box.x.high, box.y.low,
                     box.y.high);
  };
  throw InputError(file.key(), formatted("{} spans {}, which misses the simulation's {}", file.path,
                                         text_of(extent_), text_of(region->extent)));
}

double Lookup::at_time(double time) const {
  const std::vector<double>& times = samples_->times;
  const std::vector<double>& values = samples_->values;
  if (std::isnan(time)) return time;
  const std::size_t after = std::ranges::upper_bound(times, time) - times.begin();
  if (after == 0 || after == times.size()) return after == 0 ? values.front() : values.back();
  return std::lerp(values[after - 1], values[after],
                   Interval{times[after - 1], times[after]}.fraction_of(time));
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
  // std::lerp would not do, since it can drop a NaN.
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
