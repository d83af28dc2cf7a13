// Bilinear and Catmull–Rom interpolation, and contours by marching squares.
#include "compute/simulations/minimise/views/host_field.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace warpglass::minimise {
namespace {

/// Evaluates the Catmull–Rom spline through a row of `count` values, at a fractional index.
double cubic(const std::function<double(int)>& value, int count, double position) {
  if (count < 3) return std::lerp(value(0), value(count - 1), position);
  const int i = std::clamp(static_cast<int>(position), 0, count - 2);
  const double t = position - i;
  const double b = value(i);
  const double c = value(i + 1);
  // Beyond an end, extrapolate the parabola through the last three values.
  const double a = i > 0 ? value(i - 1) : 3 * (b - c) + value(2);
  const double d = i + 2 < count ? value(i + 2) : 3 * (c - b) + a;
  return b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

}  // namespace

float HostField::cell(int x, int y) const {
  return values[static_cast<std::size_t>(std::clamp(y, 0, size.y - 1)) * size.x +
                std::clamp(x, 0, size.x - 1)];
}

float HostField::at(Point point) const {
  const Point fraction = extent.fraction_of(point);
  const auto x = static_cast<float>(std::clamp(fraction.x * size.x - 0.5, 0.0, size.x - 1.0));
  const auto y = static_cast<float>(std::clamp(fraction.y * size.y - 0.5, 0.0, size.y - 1.0));
  const auto i = static_cast<int>(x);
  const auto j = static_cast<int>(y);
  const float right = x - static_cast<float>(i);
  const float up = y - static_cast<float>(j);
  const auto along = [&](int row) { return cell(i, row) + right * (cell(i + 1, row) - cell(i, row)); };
  const float between = along(j) + up * (along(j + 1) - along(j));
  return std::isnan(between) ? cell(i + (right < 0.5F ? 0 : 1), j + (up < 0.5F ? 0 : 1)) : between;
}

float HostField::lowest_at(double x) const {
  const double position = std::clamp(extent.x.fraction_of(x) * size.x - 0.5, 0.0, size.x - 1.0);
  const auto lowest = [this](double column) {
    float found = NAN;
    for (int y = 0; y < size.y; ++y) found = std::fmin(found, cell(static_cast<int>(column), y));
    return found;
  };
  const float between =
      std::lerp(lowest(position), lowest(position + 1), static_cast<float>(position - std::floor(position)));
  return std::isnan(between) ? lowest(std::round(position)) : between;
}

HostField HostField::smoothed() const {
  const int finer = std::clamp(100 / std::max(size.x, size.y), 1, 8);
  const auto edges = [finer](Interval side, int count) {
    const double margin = (0.5 - 0.5 / finer) / count;
    return Interval{side.at(margin), side.at(1 - margin)};
  };
  HostField fine{{(size.x - 1) * finer + 1, (size.y - 1) * finer + 1},
                 {edges(extent.x, size.x), edges(extent.y, size.y)}};
  std::vector<double> wide;
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < fine.size.x; ++x)
      wide.push_back(cubic([&](int i) { return cell(i, y); }, size.x, 1.0 * x / finer));
  }
  for (int y = 0; y < fine.size.y; ++y) {
    for (int x = 0; x < fine.size.x; ++x) {
      const double value = cubic([&](int j) { return wide[j * fine.size.x + x]; }, size.y, 1.0 * y / finer);
      fine.values.push_back(std::isnan(value) ? cell((x + finer / 2) / finer, (y + finer / 2) / finer)
                                              : static_cast<float>(value));
    }
  }
  return fine;
}

std::vector<std::pair<Point, Point>> HostField::contour(double level) const {
  constexpr std::array<std::pair<int, int>, 5> corners{{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}}};
  std::vector<std::pair<Point, Point>> segments;
  std::vector<Point> crossings;
  for (int y = 0; y + 1 < size.y; ++y) {
    for (int x = 0; x + 1 < size.x; ++x) {
      crossings.clear();
      for (std::size_t side = 0; side < 4; ++side) {
        const auto [i, j] = corners.at(side);
        const auto [k, l] = corners.at(side + 1);
        const double from = cell(x + i, y + j) - level;
        const double to = cell(x + k, y + l) - level;
        if ((from < 0) == (to < 0) || std::isnan(from + to)) continue;
        const double fraction = from / (from - to);
        crossings.push_back(extent.at({(x + 0.5 + std::lerp(i, k, fraction)) / size.x,
                                       (y + 0.5 + std::lerp(j, l, fraction)) / size.y}));
      }
      for (std::size_t i = 1; i < crossings.size(); i += 2)
        segments.emplace_back(crossings[i - 1], crossings[i]);
    }
  }
  return segments;
}

}  // namespace warpglass::minimise
