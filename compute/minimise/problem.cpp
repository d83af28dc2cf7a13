#include "compute/minimise/problem.h"

#include <format>
#include <map>

#include "compute/core/error.h"
#include "compute/io/table_reader.h"

namespace warpglass {
namespace {

std::vector<Interval> read_bounds(const Rows& rows, const Definitions& definitions) {
  std::vector<Interval> bounds;
  for (const std::vector<double>& row : read_rows(rows, {}, definitions).rows) {
    const Interval& ends = bounds.emplace_back(row[0], row[1]);
    if (ends.empty() || std::max(-ends.low, ends.high) > 1e30) {
      throw InputError(std::format("row {} is [{}, {}], but low must be below high, and both within ±1e30",
                                   bounds.size(), ends.low, ends.high));
    }
  }
  if (bounds.empty() || bounds.size() > most_dimensions) {
    throw InputError(std::format("there are {} pairs, but the dimension must be from 1 to {}", bounds.size(),
                                 most_dimensions));
  }
  return bounds;
}

}  // namespace

Problem::Problem(const SearchSettings& settings, const Definitions& definitions)
    : bounds(blaming("bounds", [&] { return read_bounds(settings.bounds, definitions); })),
      function(blaming("function", [&] {
        return Formula(settings.function.text, std::span(axis_names).first(bounds.size()), definitions);
      })) {
  for (const Constant& constant : definitions.constants)
    constants.push_back(static_cast<float>(constant.value));
}

Sample Problem::sample(const Coordinates& point) const {
  const double value = function(point);
  return {point, std::isfinite(value) ? value : unlimited};
}

Coordinates Problem::clamped(Coordinates point) const {
  for (int axis = 0; axis < dimension(); ++axis)
    point[axis] = std::clamp(point[axis], bounds[axis].low, bounds[axis].high);
  return point;
}

double Problem::distance(const Coordinates& a, const Coordinates& b) const {
  double largest = 0;
  for (int axis = 0; axis < dimension(); ++axis)
    largest = std::max(largest, std::abs(a[axis] - b[axis]) / bounds[axis].width());
  return largest;
}

Rectangle Problem::plane() const {
  const double half_strip = bounds[0].width() / 12;
  return {bounds[0], dimension() > 1 ? bounds[1] : Interval{-half_strip, half_strip}};
}

std::vector<Sample> distinct_minima(const Problem& problem, std::vector<Sample> samples) {
  constexpr double closest = 1e-3;
  std::erase_if(samples, [](const Sample& sample) { return sample.value == unlimited; });
  std::ranges::stable_sort(samples, {}, &Sample::value);
  // Sorted along a slanted line, neighbours stay close while minima on a lattice spread out.
  const auto along_line = [&](const Coordinates& point) {
    double position = 0;
    for (int axis = 0; axis < problem.dimension(); ++axis) {
      position += problem.bounds[axis].share_of(point[axis]) / std::sqrt(axis + 1.0);
    }
    return position / problem.dimension();
  };
  std::vector<Sample> minima;
  std::multimap<double, Coordinates> kept;
  for (const Sample& sample : samples) {
    const double position = along_line(sample.point);
    const auto is_near = [&](const auto& other) {
      return problem.distance(sample.point, other.second) < closest;
    };
    if (std::any_of(kept.lower_bound(position - closest), kept.upper_bound(position + closest), is_near))
      continue;
    kept.emplace(position, sample.point);
    minima.push_back(sample);
  }
  return minima;
}

}  // namespace warpglass
