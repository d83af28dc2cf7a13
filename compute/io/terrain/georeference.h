// Where a raster lies on the Earth, and how that maps to a simulation's metres.
#pragma once

#include <optional>
#include <string>

#include "compute/base/geometry.h"

namespace warpglass {

struct Georeference {
  /// In the file's own coordinates: the corner of its first cell, counted from the south-west; and the
  /// vectors from there along its bottom and its left side.
  Point corner;
  Point across;
  Point up;
  std::string system;  ///< As WKT. Empty if the file names none.
  bool in_degrees = false;
  double metres_in_unit = 1;  ///< Unless it is in degrees.
  Rectangle extent;           ///< The same four edges in the simulation.
  Size cells;                 ///< Of the grid that was read.

  [[nodiscard]] bool is_upright() const { return across.y == 0 && up.x == 0; }
  /// From a fraction of each side to the file's coordinates.
  [[nodiscard]] Point at(Point fraction) const {
    return {corner.x + fraction.x * across.x + fraction.y * up.x,
            corner.y + fraction.x * across.y + fraction.y * up.y};
  }
  /// From the file's coordinates to the simulation's. A longitude may count from −180 or from 0.
  [[nodiscard]] Point from_own(Point place) const;
  /// Likewise from longitude and latitude. Nothing if the file does not say where on the Earth it lies.
  [[nodiscard]] std::optional<Point> from_degrees(Point place) const;

  /// Sets `extent`. An upright grid in true lengths keeps its coordinates, in metres. Any other is measured
  /// on the ground, from its corner. Throws InputError.
  void lay_out();
  /// Whether the simulation's x and y are the file's own, in metres.
  [[nodiscard]] bool keeps_coordinates() const;
};

}  // namespace warpglass
