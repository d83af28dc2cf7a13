// What Warpglass asks of GDAL, beside reading rasters: coordinate systems, reprojection and GeoTIFFs. Only
// its drivers of plain local files are loaded, so that no file can make it fetch or open another.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "compute/io/terrain/georeference.h"

namespace warpglass::gdal {

struct CloseDataset {
  void operator()(void* dataset) const;
};
using Dataset = std::unique_ptr<void, CloseDataset>;

/// Call before any function of GDAL's. It also clears this thread's last error.
void start();

/// Sets the grid's system, its unit, and whether that is degrees, from an OGRSpatialReferenceH. Gives the
/// metres in its unit of height, or 0 if it has none.
double take_system(void* system, Georeference& grid);
/// The same from a .prj file. Throws InputError if that cannot be understood.
double take_system_from_file(const std::filesystem::path& path, Georeference& grid);

/// "WGS 84 / UTM zone 32N".
std::string name_of(const std::string& system);
bool is_web_mercator(const std::string& system);
/// Their heights do not count.
bool are_same(const std::string& first, const std::string& second);

// These give false if the system is empty or not of this Earth, or a place lies outside it.
bool to_degrees(const std::string& system, std::span<Point> places);
bool from_degrees(const std::string& system, std::span<Point> places);

/// Values on the cells of one grid, put on those of another. Rows count from the south, and NaN means no
/// data. Throws InputError.
std::vector<double> reprojected(std::span<const double> values, const Georeference& from,
                                const Georeference& to, bool interpolates);

/// Whether one of its allowed drivers takes the file for its own.
bool knows_format(const std::filesystem::path& path);
/// False where GDAL is installed without its GeoTIFF driver.
bool can_write_geotiff();
/// The bytes of a GeoTIFF over the whole grid. Throws RunError.
std::string geotiff_of(std::span<const float> values, Size cells, const Georeference& grid,
                       const std::string& name, const std::string& unit);

}  // namespace warpglass::gdal
