#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "compute/core/geometry.h"

namespace warpglass {

struct Terrain {
  Size cells;
  Rectangle extent;                  ///< In metres.
  std::vector<double> heights;       ///< Row 0 is the southernmost. NaN where there is no data.
  std::vector<std::string> notes;    ///< What was assumed or changed.
  std::optional<Rectangle> degrees;  ///< The file's own extent, if that is in longitude and latitude.
  bool has_position = true;          ///< A plain PNG or TIFF has none.

  /// The heights on another grid over the same extent: bilinear on a finer one, and averaged on a coarser
  /// one. Both keep the crests of thin barriers.
  [[nodiscard]] std::vector<double> resampled(Size new_cells) const;
};

/// What a file may not say for itself.
struct TerrainOptions {
  enum class Coordinates : std::uint8_t { automatic, metres, degrees };

  Coordinates coordinates = Coordinates::automatic;
  bool depths = false;     ///< Its values are positive downwards.
  Interval grey_heights;   ///< Of a PNG's black and white. Empty: a level of grey is a metre.
  double cell_metres = 1;  ///< If it gives no cell size.
  double most_cells = 16e6;
  bool keeps_barriers = true;  ///< If it must be averaged down. That suits heights, and nothing else.
};

/// Reads ESRI ASCII, a table of x, y and z, a GeoTIFF or a PNG, whatever the file is called. Throws
/// InputError with the file and line.
Terrain read_terrain(const std::filesystem::path& path, const TerrainOptions& options = {});

}  // namespace warpglass
