// Measures a raster's true size on the WGS 84 ellipsoid, and converts coordinates to the simulation's.
#include "compute/io/terrain/georeference.h"

#include <array>
#include <cmath>
#include <numbers>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/io/terrain/gdal.h"

namespace warpglass {
namespace {

constexpr double radians = std::numbers::pi / 180;

double length_of(Point vector) { return std::hypot(vector.x, vector.y); }

/// The length of a small step in longitude and latitude, on the WGS 84 ellipsoid.
double metres_of(Point step, double latitude) {
  constexpr double equator_metres = 6'378'137;
  constexpr double eccentricity_squared = 0.00669438;
  const double squash = 1 - eccentricity_squared * std::pow(std::sin(latitude * radians), 2);
  const double radius = equator_metres / std::sqrt(squash);
  return radians * radius *
         std::hypot(step.x * std::cos(latitude * radians), step.y * (1 - eccentricity_squared) / squash);
}

/// The true lengths of a projected grid's sides, from the scale of the projection at its middle.
std::optional<Point> sides_on_ground(const Georeference& grid) {
  constexpr double step = 1e-3;
  // The points are a little off the middle, which may be a pole.
  std::array points{grid.at({0.51 - step, 0.5}), grid.at({0.51 + step, 0.5}), grid.at({0.51, 0.5 - step}),
                    grid.at({0.51, 0.5 + step})};
  if (!gdal::to_degrees(grid.system, points)) return std::nullopt;
  const auto side = [&](Point from, Point to) {
    return metres_of({std::remainder(to.x - from.x, 360), to.y - from.y}, (from.y + to.y) / 2) / (2 * step);
  };
  return Point{side(points[0], points[1]), side(points[2], points[3])};
}

}  // namespace

Point Georeference::from_file_coordinates(Point point) const {
  if (in_degrees) point.x += 360 * std::round((at({0.5, 0.5}).x - point.x) / 360);
  if (keeps_coordinates()) return {point.x * metres_per_unit, point.y * metres_per_unit};
  const Point off{point.x - corner.x, point.y - corner.y};
  const double area = across.x * up.y - across.y * up.x;
  return extent.at({(off.x * up.y - off.y * up.x) / area, (across.x * off.y - across.y * off.x) / area});
}

std::optional<Point> Georeference::from_degrees(Point point) const {
  if (!in_degrees && !gdal::from_degrees(system, std::span(&point, 1))) return std::nullopt;
  return from_file_coordinates(point);
}

bool Georeference::keeps_coordinates() const {
  return !in_degrees && is_axis_aligned() && extent.x.low == metres_per_unit * corner.x &&
         extent.y.high == metres_per_unit * (corner.y + up.y);
}

void Georeference::compute_extent() {
  if (std::abs(across.x * up.x + across.y * up.y) > 1e-3 * length_of(across) * length_of(up))
    throw InputError("its grid is sheared; gdalwarp can straighten it");
  if (in_degrees) {
    if (std::max(std::abs(corner.y), std::abs(at({1, 1}).y)) > 91 || std::abs(across.x) > 361) {
      throw InputError(
          formatted("its y runs from {:.6g} to {:.6g}, which is no latitude; set terrain_units to metres",
                    corner.y, at({1, 1}).y));
    }
    // The Earth is taken as flat about the middle latitude. That is good to 1% over 100 km from north to
    // south.
    const double latitude = at({0.5, 0.5}).y;
    extent = {{0, metres_of(across, latitude)}, {0, metres_of(up, latitude)}};
    return;
  }
  const Point sides{metres_per_unit * length_of(across), metres_per_unit * length_of(up)};
  // Mercator's metres are twice too long at 60° north. Those of a national grid are true to a percent or two.
  const Point ground = sides_on_ground(*this).value_or(sides);
  const bool is_true = std::max(std::abs(ground.x / sides.x - 1), std::abs(ground.y / sides.y - 1)) < 0.02 &&
                       !gdal::is_web_mercator(system);
  extent = {{0, is_true ? sides.x : ground.x}, {0, is_true ? sides.y : ground.y}};
  if (is_true && is_axis_aligned())
    extent = {{metres_per_unit * corner.x, metres_per_unit * (corner.x + across.x)},
              {metres_per_unit * corner.y, metres_per_unit * (corner.y + up.y)}};
}

}  // namespace warpglass
