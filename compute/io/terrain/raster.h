// What the readers of each format share.
#pragma once

#include <optional>

#include "compute/io/terrain/terrain.h"

namespace warpglass {

/// Takes a file's cells in any order. One that is too large is averaged down as it arrives, so it never has
/// to fit in memory.
class Raster {
 public:
  /// Throws InputError, before anything is read, if the file has too many cells.
  Raster(Size file_cells, const TerrainOptions& options, bool says_depths = false);

  /// Rows count from the south. A value that is NaN, or absurd, means no data.
  void add(int column, int row, double value);
  /// Sets `place` to an upright rectangle.
  void place_at(Rectangle extent);
  /// Its cells, in the file's unit of height. One has no data unless at least half of the file's cells in it
  /// have.
  [[nodiscard]] Terrain finished();

  [[nodiscard]] Size file_cells() const { return file_cells_; }
  [[nodiscard]] bool holds_depths() const { return sign_ < 0; }

  std::optional<Georeference> place;  ///< Not laid out yet.
  bool states_unit = false;           ///< Of x and y.
  double metres_in_height_unit = 0;   ///< Zero if the file does not say.
  InputReport report;                 ///< Of a table.

 private:
  Size file_cells_;
  Size cells_;
  std::vector<double> sums_;
  std::vector<unsigned> counts_;
  double sign_;
  /// The highest value in each cell of a grid between the two, which shows the barriers that averages lose.
  Size peak_cells_{0, 0};
  std::vector<float> peaks_;
  /// How often each cell has had −9999, which is a mark for no data unless the sea there is nearly as deep.
  std::vector<unsigned> doubtful_;
  double lowest_value_ = 0;
};

// Their errors do not name the file, but for those that give a line.
Raster read_esri(const std::filesystem::path& path, const TerrainOptions& options);
Raster read_xyz(const std::filesystem::path& path, const TerrainOptions& options);
/// Nothing if none of GDAL's allowed drivers knows the file.
std::optional<Raster> read_with_gdal(const std::filesystem::path& path, const TerrainOptions& options);

struct NetcdfAxes {
  bool has_coordinates = false;
  std::string unit;
};
/// Throws InputError if the variable's axes are uneven, or transposed.
NetcdfAxes checked_netcdf_axes(const std::string& file, const std::string& variable);

/// "; convert it with: PROGRAM 'path' terrain.tif"
std::string conversion_advice(std::string_view program, const std::filesystem::path& path);

}  // namespace warpglass
