// What the readers of each format share.
#pragma once

#include <optional>
#include <span>

#include "compute/io/terrain/terrain.h"

namespace warpglass {

/// Takes a file's cells in any order. One that is too large is averaged down as it arrives, so it never has
/// to fit in memory.
class Raster {
 public:
  Raster(Size file_cells, const TerrainOptions& options);

  /// Rows count from the south. A value that is NaN, or absurd, means no data.
  void add(int column, int row, double value);
  /// A cell has no data unless at least half of the file's cells in it have.
  [[nodiscard]] Terrain finished() const;

  std::optional<Rectangle> extent;
  bool in_degrees = false;
  bool says_depth = false;  ///< Which may or may not be positive downwards.

 private:
  Size file_cells_;
  Size cells_;
  std::vector<double> sums_;
  std::vector<unsigned> counts_;
  double sign_;
  /// The highest value in each cell of a grid between the two, which shows the barriers that averages lose.
  Size peak_cells_{0, 0};
  std::vector<float> peaks_;
};

// Their errors do not name the file, but for those that give a line.
Raster read_esri(const std::filesystem::path& path, std::string_view text, const TerrainOptions& options);
Raster read_xyz(const std::filesystem::path& path, std::string_view text, const TerrainOptions& options);
Raster read_geotiff(const std::filesystem::path& path, const TerrainOptions& options);
Raster read_grey_png(const std::filesystem::path& path, const TerrainOptions& options);

/// ArcGIS and GDAL leave the coordinate system in a file beside the grid.
bool is_beside_degrees(std::filesystem::path path);

/// "; convert it with: PROGRAM 'path' terrain.tif"
std::string conversion_advice(std::string_view program, const std::filesystem::path& path);

}  // namespace warpglass
