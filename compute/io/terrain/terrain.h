// Terrain and other rasters, whatever their format, as a grid in metres.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "compute/base/geometry.h"
#include "compute/base/value.h"
#include "compute/io/terrain/georeference.h"

namespace warpglass {

struct Terrain {
  Size cells;
  Rectangle extent;             ///< In metres.
  std::vector<double> heights;  ///< Row 0 is the southernmost. NaN where there is no data.
  /// It is null for a plain PNG or TIFF, which does not say where it lies.
  std::shared_ptr<const Georeference> georeference;
  InputReport report;
  std::vector<std::string> notes;

  /// The heights on another grid over the same extent: bilinear on a finer one, and averaged on a coarser
  /// one. Both keep the crests of thin barriers.
  [[nodiscard]] std::vector<double> resampled(Size new_cells) const;
};

/// What a file may leave unsaid, and the scene can supply.
struct TerrainOptions {
  enum class Coordinates : std::uint8_t { automatic, metres, degrees, feet, survey_feet };

  Coordinates coordinates = Coordinates::automatic;
  std::string height_unit;  ///< If this is empty, the file's own unit is used.
  bool depths = false;      ///< The file's values are positive downwards.
  /// The elevations that black and white stand for in a PNG. If it is empty, a level of grey is a metre.
  Interval grey_heights;
  double cell_metres = 1;  ///< The cell size, for a file that gives none.
  double max_cells = 16e6;
  std::string columns;  ///< Chooses the columns, if the file is a table.
  std::string layer;    ///< A band's number, or the name of a NetCDF variable.
  std::string layer_key = "terrain_layer";
  /// If this is false, the values may be anything: they tell nothing of the grid's units, and have no
  /// barriers to keep.
  bool holds_heights = true;
};

/// Reads a raster or a table of x, y and z, whatever the file is called. Throws InputError with the file, and
/// the line if it has lines.
Terrain read_terrain(const std::filesystem::path& path, const TerrainOptions& options = {});

}  // namespace warpglass
