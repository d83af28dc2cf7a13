// Raster, which the reader of each format fills, and the parts of terrain reading that those readers share.
#pragma once

#include <optional>

#include <span>
#include "compute/base/geometry.h"
#include "compute/io/terrain/terrain.h"

namespace warpglass {

/// Takes a file's cells in any order. A file that is too large is averaged down as it arrives, so it never
/// has to fit in memory.
class Raster {
 public:
  /// Throws InputError, before anything is read, if the file has too many cells.
  Raster(Size file_cells, const TerrainOptions& options, bool says_depths = false);

  /// Rows count from the south. A value that is NaN, or absurd, means no data.
  void add(int column, int row, double value);
  /// Sets `georeference` to a rectangle that is aligned with the axes.
  void set_extent(Rectangle extent);
  /// The averaged cells, in the file's unit of height. A cell has data only if at least half of the file's
  /// cells in it have.
  [[nodiscard]] Terrain finished();

  [[nodiscard]] Size file_cells() const { return file_cells_; }
  [[nodiscard]] bool holds_depths() const { return sign_ < 0; }

  std::optional<Georeference> georeference;  ///< Its extent is not computed yet.
  bool states_unit = false;                  ///< Whether the file gives the unit of x and y.
  double metres_per_height_unit = 0;         ///< Zero if the file does not say.
  InputReport report;                        ///< What was read, if the file is a table.

 private:
  Size file_cells_;
  Size cells_;
  std::vector<double> sums_;
  std::vector<unsigned> counts_;
  double sign_;
  /// The highest value in each cell of a grid that is finer than the result. It shows the barriers that
  /// averaging loses.
  Size peak_cells_{0, 0};
  std::vector<float> peaks_;
  /// How often each cell has had −9999, which is a mark for no data unless the sea there is nearly as deep.
  std::vector<unsigned> doubtful_;
  double lowest_value_ = 0;
};

// The readers' errors do not name the file, except for those that give a line.
Raster read_esri(const std::filesystem::path& path, const TerrainOptions& options);
Raster read_xyz(const std::filesystem::path& path, const TerrainOptions& options);
/// Returns nothing if none of GDAL's allowed drivers knows the file.
std::optional<Raster> read_with_gdal(const std::filesystem::path& path, const TerrainOptions& options);

struct NetcdfAxes {
  bool has_coordinates = false;
  std::string unit;
};
/// Throws InputError if the variable's axes are uneven, or transposed.
NetcdfAxes checked_netcdf_axes(const std::string& file, const std::string& variable);

/// The end of an error message: "; convert it with: PROGRAM 'path' terrain.tif".
std::string conversion_advice(std::string_view program, const std::filesystem::path& path);

/// Averaging a terrain lowers its thin levees and dams, and taking the highest value makes houses grow over
/// streets. This raises a cell of the averaged `heights` only where water would otherwise pass between two
/// cells at a level at which the `fine` terrain leaves it no way nearby. NaN is a wall in both.
void keep_barriers(std::span<double> heights, Size cells, std::span<const float> fine, Size fine_cells);

}  // namespace warpglass
