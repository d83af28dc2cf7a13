// Where a raster lies on the Earth, and how that maps to a simulation's metres.
#pragma once

#include <optional>
#include <string>

#include "compute/base/geometry.h"

namespace warpglass {

struct Georeference {
  /// These three are in the file's own coordinates. `corner` is the south-west corner of the grid, and
  /// `across` and `up` are the vectors from there along its bottom and its left side.
  Point corner;
  Point across;
  Point up;
  std::string system;  ///< The coordinate reference system, as WKT. It is empty if the file names none.
  bool in_degrees = false;
  double metres_per_unit = 1;  ///< This is unused if the grid is in degrees.
  Rectangle extent;            ///< The grid's four edges, in the simulation's metres.
  Size cells;                  ///< The size of the grid as it was read.

  [[nodiscard]] bool is_axis_aligned() const { return across.y == 0 && up.x == 0; }
  /// Converts a fraction of each side to the file's coordinates.
  [[nodiscard]] Point at(Point fraction) const {
    return {corner.x + fraction.x * across.x + fraction.y * up.x,
            corner.y + fraction.x * across.y + fraction.y * up.y};
  }
  /// Converts the file's coordinates to the simulation's. A longitude may count from −180 or from 0.
  [[nodiscard]] Point from_file_coordinates(Point point) const;
  /// Converts longitude and latitude to the simulation's coordinates. Returns nothing if the file does not
  /// say where on the Earth it lies.
  [[nodiscard]] std::optional<Point> from_degrees(Point point) const;

  /// Sets `extent`. A grid that is aligned with its axes and has true lengths keeps its coordinates, in
  /// metres. Any other is measured on the ground, from its corner. Throws InputError.
  void compute_extent();
  /// Whether the simulation's x and y are the file's own, in metres.
  [[nodiscard]] bool keeps_coordinates() const;
};

}  // namespace warpglass
