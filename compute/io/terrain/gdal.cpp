// Loads GDAL with only its safe drivers, and wraps its C interface. "System" is short for coordinate
// reference system (CRS).
#include "compute/io/terrain/gdal.h"

#include <cpl_conv.h>
#include <cpl_string.h>
#include <dlfcn.h>
#include <gdal.h>
#include <gdalwarper.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/table/cells.h"
#include "compute/io/table/units.h"

namespace warpglass::gdal {
namespace {

struct ReleaseSystem {
  void operator()(void* system) const { OSRRelease(system); }
};
using System = std::unique_ptr<void, ReleaseSystem>;

/// Parses WKT into a system without its vertical part, and with x to the east whatever its authority says.
/// Returns null if there is none.
System system_of(const std::string& wkt) {
  if (wkt.empty()) return nullptr;
  start();
  System system(OSRNewSpatialReference(wkt.c_str()));
  if (!system) return nullptr;
  OSRStripVertical(system.get());
  OSRSetAxisMappingStrategy(system.get(), OAMS_TRADITIONAL_GIS_ORDER);
  return system;
}

/// A GPS receiver gives longitude and latitude on WGS 84.
const char* const degrees_wkt = SRS_WKT_WGS84_LAT_LONG;

bool transform(const std::string& from, const std::string& to, std::span<Point> points) {
  if (from.empty() || to.empty()) return false;
  const System source = system_of(from);
  const System target = system_of(to);
  const std::unique_ptr<void, void (*)(OGRCoordinateTransformationH)> operation(
      source && target ? OCTNewCoordinateTransformation(source.get(), target.get()) : nullptr,
      OCTDestroyCoordinateTransformation);
  return operation && std::ranges::all_of(points, [&](Point& point) {
           return OCTTransform(operation.get(), 1, &point.x, &point.y, nullptr) != 0;
         });
}

/// Makes a dataset whose rows start from the north, as GIS programs expect.
Dataset create(const char* driver, const std::string& name, Size cells, GDALDataType type,
               const Georeference& grid, CSLConstList options = nullptr) {
  start();
  GDALDriverH handle = GDALGetDriverByName(driver);
  Dataset dataset(handle != nullptr ? GDALCreate(handle, name.c_str(), cells.x, cells.y, 1, type, options)
                                    : nullptr);
  if (!dataset) throw RunError(formatted("GDAL cannot make a raster of {} × {} cells", cells.x, cells.y));
  const Point top = grid.at({0, 1});
  std::array matrix{top.x, grid.across.x / cells.x, -grid.up.x / cells.y + 0.0,
                    top.y, grid.across.y / cells.x, -grid.up.y / cells.y};
  GDALSetGeoTransform(dataset.get(), matrix.data());
  if (const System system = system_of(grid.system.empty() && grid.in_degrees ? degrees_wkt : grid.system))
    GDALSetSpatialRef(dataset.get(), system.get());
  GDALSetRasterNoDataValue(GDALGetRasterBand(dataset.get(), 1), NAN);
  return dataset;
}

/// Copies in either direction between a dataset and values whose rows start from the south.
template <class T>
bool copy_values(GDALRWFlag direction, const Dataset& dataset, std::span<const T> values, Size cells) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): one function both reads and writes.
  T* last_row = const_cast<T*>(values.last(cells.x).data());
  return GDALRasterIOEx(GDALGetRasterBand(dataset.get(), 1), direction, 0, 0, cells.x, cells.y, last_row,
                        cells.x, cells.y, sizeof(T) == 4 ? GDT_Float32 : GDT_Float64, sizeof(T),
                        -static_cast<GSpacing>(sizeof(T)) * cells.x, nullptr) == CE_None;
}

std::filesystem::path library_folder() {
  Dl_info library{};
  const bool is_found = dladdr(reinterpret_cast<void*>(&GDALAllRegister), &library) != 0;
  return std::filesystem::path(is_found ? library.dli_fname : "/usr/lib/libgdal.so").parent_path();
}

/// conda's PROJ finds its database only in an activated environment, and another program's may not suit it.
void use_database_beside_gdal() {
  const std::filesystem::path folder = library_folder() / "../share/proj";
  if (std::error_code ignored; std::filesystem::exists(folder / "proj.db", ignored))
    OSRSetPROJSearchPaths(std::array<const char*, 2>{folder.c_str(), nullptr}.data());
}

void load_drivers() {
  CPLSetErrorHandler(CPLQuietErrorHandler);
  use_database_beside_gdal();
  OSRSetPROJEnableNetwork(0);
  GDALSetCacheMax64(std::int64_t{256} << 20);
  // Otherwise NetCDF's x and y count only if they have the attributes of its CF conventions.
  CPLSetConfigOption("GDAL_NETCDF_IGNORE_XY_AXIS_NAME_CHECKS", "YES");
  GDALAllRegister();
  constexpr auto allowed =
      std::to_array<std::string_view>({"GTiff", "PNG", "SRTMHGT", "netCDF", "HFA", "EHdr", "ENVI", "USGSDEM",
                                       "DTED", "GSAG", "GSBG", "GS7BG", "SAGA", "BT", "RST", "MEM"});
  for (int i = GDALGetDriverCount(); i-- > 0;) {
    GDALDriverH driver = GDALGetDriver(i);
    if (std::ranges::count(allowed, GDALGetDriverShortName(driver)) > 0) continue;
    GDALDeregisterDriver(driver);
    GDALDestroyDriver(driver);
  }
  // A name that starts with one of these would be a URL, or a file inside an archive.
  const std::unique_ptr<char*, void (*)(char**)> prefixes(VSIGetFileSystemsPrefixes(), CSLDestroy);
  for (const char* prefix : std::span(prefixes.get(), CSLCount(prefixes.get()))) {
    if (std::string_view(prefix) != "/vsimem/") VSIRemovePluginHandler(prefix);
  }
}

}  // namespace

void CloseDataset::operator()(void* dataset) const { GDALClose(dataset); }

std::vector<std::filesystem::path> own_folders() { return {library_folder(), library_folder() / "../share"}; }

void start() {
  static std::once_flag once;
  std::call_once(once, load_drivers);
  CPLErrorReset();
}

double read_crs(void* system, Georeference& grid) {
  if (system == nullptr) return 0;
  // Without its database, GDAL takes any system for a plain one in metres.
  static const bool has_database =
      OSRImportFromEPSG(System(OSRNewSpatialReference(nullptr)).get(), 4326) == OGRERR_NONE;
  if (!has_database)
    throw RunError("PROJ's database of coordinate systems, proj.db, is missing; set PROJ_DATA to its folder");
  char* text = nullptr;
  const std::array<const char*, 2> options{"FORMAT=WKT2", nullptr};
  OSRExportToWktEx(system, &text, options.data());
  const std::unique_ptr<char, void (*)(void*)> owned(text, VSIFree);
  grid.system = text != nullptr ? text : "";
  grid.in_degrees = OSRIsGeographic(system) != 0;
  grid.metres_per_unit = grid.in_degrees ? 1 : OSRGetLinearUnits(system, nullptr);
  return OSRIsVertical(system) != 0 ? OSRGetTargetLinearUnits(system, "VERT_CS", nullptr) : 0;
}

double read_crs_from_prj(const std::filesystem::path& path, Georeference& grid) {
  const std::string text = read_text(path, 1'000'000);
  start();
  const System system(OSRNewSpatialReference(nullptr));
  const std::unique_ptr<char*, void (*)(char**)> lines(CSLTokenizeString2(text.c_str(), "\n", 0), CSLDestroy);
  if (!system || !lines || trimmed(text).empty()) return 0;
  if (OSRImportFromESRI(system.get(), lines.get()) != OGRERR_NONE)
    throw InputError(
        formatted("{} is no coordinate system that GDAL knows; mend or remove it, or set terrain_units",
                  path.string()));
  const double height_unit = read_crs(system.get(), grid);
  // GDAL drops this line of ArcInfo's older form.
  const std::string words = joined(split_cells(lower_case(text), ' '), " ");
  return words.find("zunits feet") != std::string::npos ? metres_per_foot : height_unit;
}

std::string name_of(const std::string& system) {
  const System known = system_of(system);
  const char* name = known ? OSRGetName(known.get()) : nullptr;
  return printable(name != nullptr ? name : "");
}

bool is_web_mercator(const std::string& system) {
  return system.find("Pseudo Mercator") != std::string::npos;
}

bool is_same_crs(const std::string& first, const std::string& second) {
  const System a = system_of(first);
  const System b = system_of(second);
  return a && b && OSRIsSame(a.get(), b.get()) != 0;
}

bool to_degrees(const std::string& system, std::span<Point> points) {
  return transform(system, degrees_wkt, points);
}
bool from_degrees(const std::string& system, std::span<Point> points) {
  return transform(degrees_wkt, system, points);
}

std::vector<double> reprojected(std::span<const double> values, const Georeference& from,
                                const Georeference& to, bool interpolates) {
  require_host_memory(sizeof(double) * static_cast<double>(from.cells.count() + 2 * to.cells.count()));
  std::vector<double> result(to.cells.count(), NAN);
  const Dataset source = create("MEM", "", from.cells, GDT_Float64, from);
  const Dataset target = create("MEM", "", to.cells, GDT_Float64, to);
  constexpr double error_in_cells = 0.02;
  if (!copy_values(GF_Write, source, values, from.cells) ||
      !copy_values<double>(GF_Write, target, result, to.cells) ||
      GDALReprojectImage(source.get(), nullptr, target.get(), nullptr,
                         interpolates ? GRA_Bilinear : GRA_NearestNeighbour, 0, error_in_cells, nullptr,
                         nullptr, nullptr) != CE_None ||
      !copy_values<double>(GF_Read, target, result, to.cells))
    throw InputError(formatted("it cannot be laid over the terrain: {}", CPLGetLastErrorMsg()));
  return result;
}

bool knows_format(const std::filesystem::path& path) {
  start();
  return GDALIdentifyDriver(std::filesystem::absolute(path).c_str(), nullptr) != nullptr;
}

bool can_write_geotiff() {
  start();
  return GDALGetDriverByName("GTiff") != nullptr;
}

std::string encode_geotiff(std::span<const float> values, Size cells, const Georeference& grid,
                           const std::string& name, const std::string& unit) {
  // In memory, so that it reaches its name as every other file does.
  const std::string path = formatted("/vsimem/{}.tif", static_cast<const void*>(values.data()));
  const std::array<const char*, 5> options{"COMPRESS=DEFLATE", "PREDICTOR=3", "ZLEVEL=1", "BIGTIFF=IF_SAFER",
                                           nullptr};
  Dataset dataset = create("GTiff", path, cells, GDT_Float32, grid, options.data());
  GDALSetDescription(GDALGetRasterBand(dataset.get(), 1), name.c_str());
  GDALSetRasterUnitType(GDALGetRasterBand(dataset.get(), 1), unit.c_str());
  const bool is_written =
      copy_values(GF_Write, dataset, values, cells) && GDALClose(dataset.release()) == CE_None;
  vsi_l_offset length = 0;
  const std::unique_ptr<GByte, void (*)(void*)> bytes(VSIGetMemFileBuffer(path.c_str(), &length, 1), VSIFree);
  if (!is_written || !bytes) throw RunError(formatted("cannot make a GeoTIFF: {}", CPLGetLastErrorMsg()));
  return {reinterpret_cast<const char*>(bytes.get()), length};
}

}  // namespace warpglass::gdal
