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
/// Where GDAL and PROJ keep their plug-ins and their tables.
std::vector<std::filesystem::path> own_folders();

/// Sets the grid's coordinate reference system (CRS), its unit, and whether that is degrees, from an
/// OGRSpatialReferenceH. Returns the system's unit of height in metres, or 0 if it has none.
double read_crs(void* system, Georeference& grid);
/// Does the same from a .prj file. Throws InputError if that cannot be understood.
double read_crs_from_prj(const std::filesystem::path& path, Georeference& grid);

/// A system's name, such as "WGS 84 / UTM zone 32N".
std::string name_of(const std::string& system);
bool is_web_mercator(const std::string& system);
/// Compares two systems, without their vertical parts.
bool is_same_crs(const std::string& first, const std::string& second);

// These convert points in place. They return false if the system is empty or not of this Earth, or if a point
// lies outside it.
bool to_degrees(const std::string& system, std::span<Point> points);
bool from_degrees(const std::string& system, std::span<Point> points);

/// Resamples values from the cells of one grid onto those of another. Rows start from the south, and NaN
/// means no data. Throws InputError.
std::vector<double> reprojected(std::span<const double> values, const Georeference& from,
                                const Georeference& to, bool interpolates);

/// Whether one of the allowed drivers recognises the file.
bool knows_format(const std::filesystem::path& path);
/// This is false where GDAL is installed without its GeoTIFF driver.
bool can_write_geotiff();
/// The bytes of a GeoTIFF over the whole grid. Throws RunError.
std::string encode_geotiff(std::span<const float> values, Size cells, const Georeference& grid,
                           const std::string& name, const std::string& unit);

}  // namespace warpglass::gdal
