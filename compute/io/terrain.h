#pragma once

#include <filesystem>
#include <vector>

#include "compute/core/geometry.h"

namespace warpglass {

struct Terrain {
  Size cells;
  Rectangle extent;
  std::vector<double> heights;  ///< Row 0 is the southernmost. NaN where there is no data.

  /// The heights on another grid over the same extent, interpolated bilinearly.
  [[nodiscard]] std::vector<double> resampled(Size new_cells) const;
};

/// Reads an ESRI ASCII grid. Throws InputError with the file and line.
Terrain read_terrain(const std::filesystem::path& path);

}  // namespace warpglass
