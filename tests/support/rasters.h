// Rasters as a GIS program saves them, and reads them back.
#pragma once

#include <array>

#include "tests/support/support.h"

namespace warpglass::test {

/// A raster to write. By default it has 40 × 19 cells of 10 × 20 m, each holding 100·row + column, counted
/// from the north-west.
struct RasterFile {
  std::string driver = "GTiff";
  std::string type = "Float32";
  Settings options;  ///< The GDAL driver's creation options.
  Size cells{40, 19};
  std::array<double, 6> transform{500, 10, 0, 900, 0, -20};
  std::string system;  ///< Such as "EPSG:32632".
  std::string unit;
  double scale = 1;
  double offset = 0;
  std::optional<double> no_data;
  bool masks_first_cell = false;
  std::function<double(int, int)> value = [](int column, int row) { return 100.0 * row + column; };

  /// Returns the path. Skips the test where GDAL has no such driver.
  [[nodiscard]] std::string write(const std::string& path) const;
};

struct NetcdfAxis {
  std::string name;
  std::vector<double> coordinates;
};
/// Writes a file as xarray or GMT would, with bare axes and one variable that holds 1, 2, 3, … Returns the
/// path.
std::string write_netcdf(const std::string& path, const std::string& variable, const NetcdfAxis& rows,
                         const NetcdfAxis& columns);

struct SavedRaster {
  std::array<double, 6> transform{};
  std::string system_code;
  std::vector<float> values;  ///< They start from the north-west corner.
};
SavedRaster read_raster(const std::string& path);

/// Skips the test where GDAL cannot open files.
void require_gdal();

}  // namespace warpglass::test
