// Writes and reads the test rasters with GDAL directly, and not through the code under test.
#include "tests/support/rasters.h"

#include <gdal.h>
#include <ogr_srs_api.h>

#include <numeric>

#include "compute/io/terrain/gdal.h"

namespace warpglass::test {

void require_gdal() {
  if (!gdal::can_write_geotiff()) SKIP("GDAL has no drivers here");
}

std::string RasterFile::write(const std::string& path) const {
  require_gdal();
  const gdal::Dataset source(GDALCreate(GDALGetDriverByName("MEM"), "", cells.x, cells.y, 1,
                                        GDALGetDataTypeByName(type.c_str()), nullptr));
  std::array matrix = transform;
  GDALSetGeoTransform(source.get(), matrix.data());
  const std::unique_ptr<void, void (*)(void*)> reference(OSRNewSpatialReference(nullptr), OSRRelease);
  OSRSetAxisMappingStrategy(reference.get(), OAMS_TRADITIONAL_GIS_ORDER);
  if (!system.empty()) {
    REQUIRE(OSRSetFromUserInput(reference.get(), system.c_str()) == OGRERR_NONE);
    GDALSetSpatialRef(source.get(), reference.get());
  }
  GDALRasterBandH band = GDALGetRasterBand(source.get(), 1);
  if (!unit.empty()) GDALSetRasterUnitType(band, unit.c_str());
  if (!unit.empty() && driver == "netCDF") GDALSetMetadataItem(band, "units", unit.c_str(), nullptr);
  if (scale != 1) GDALSetRasterScale(band, scale);
  if (offset != 0) GDALSetRasterOffset(band, offset);
  if (no_data) GDALSetRasterNoDataValue(band, *no_data);
  const auto fill = [this](GDALRasterBandH target, const std::function<double(int, int)>& value_at) {
    std::vector<double> values(cells.count());
    for (int i = 0; i < cells.x * cells.y; ++i) values[i] = value_at(i % cells.x, i / cells.x);
    REQUIRE(GDALRasterIO(target, GF_Write, 0, 0, cells.x, cells.y, values.data(), cells.x, cells.y,
                         GDT_Float64, 0, 0) == CE_None);
  };
  fill(band, value);
  if (masks_first_cell) {
    GDALCreateDatasetMaskBand(source.get(), GMF_PER_DATASET);
    fill(GDALGetMaskBand(band), [](int column, int row) { return column + row > 0 ? 255 : 0; });
  }
  std::vector<const char*> words(options.size() + 1);
  std::ranges::transform(options, words.begin(), &std::string::c_str);
  GDALDriverH maker = GDALGetDriverByName(driver.c_str());
  REQUIRE(maker != nullptr);
  REQUIRE(
      gdal::Dataset(GDALCreateCopy(maker, path.c_str(), source.get(), 0, words.data(), nullptr, nullptr)));
  return path;
}

std::string write_netcdf(const std::string& path, const std::string& variable, const NetcdfAxis& rows,
                         const NetcdfAxis& columns) {
  const gdal::Dataset dataset(
      GDALCreateMultiDimensional(GDALGetDriverByName("netCDF"), path.c_str(), nullptr, nullptr));
  REQUIRE(dataset);
  GDALGroupH root = GDALDatasetGetRootGroup(dataset.get());
  GDALExtendedDataTypeH type = GDALExtendedDataTypeCreate(GDT_Float64);
  const auto add = [&](const std::string& name, std::vector<GDALDimensionH> dimensions,
                       const std::vector<double>& values) {
    GDALMDArrayH array =
        GDALGroupCreateMDArray(root, name.c_str(), dimensions.size(), dimensions.data(), type, nullptr);
    const std::array<GUInt64, 2> start{};
    const std::array<std::size_t, 2> counts{GDALDimensionGetSize(dimensions.front()),
                                            GDALDimensionGetSize(dimensions.back())};
    CHECK(GDALMDArrayWrite(array, start.data(), counts.data(), nullptr, nullptr, type, values.data(), nullptr,
                           0) != 0);
    GDALMDArrayRelease(array);
  };
  std::vector<GDALDimensionH> dimensions;
  for (const auto& [name, coordinates] : {rows, columns})
    add(name,
        {dimensions.emplace_back(
            GDALGroupCreateDimension(root, name.c_str(), "", "", coordinates.size(), nullptr))},
        coordinates);
  std::vector<double> values(rows.coordinates.size() * columns.coordinates.size());
  std::iota(values.begin(), values.end(), 1);
  add(variable, dimensions, values);
  std::ranges::for_each(dimensions, GDALDimensionRelease);
  GDALExtendedDataTypeRelease(type);
  GDALGroupRelease(root);
  return path;
}

SavedRaster read_raster(const std::string& path) {
  require_gdal();
  const gdal::Dataset dataset(GDALOpen(path.c_str(), GA_ReadOnly));
  REQUIRE(dataset);
  SavedRaster saved;
  GDALGetGeoTransform(dataset.get(), saved.transform.data());
  OGRSpatialReferenceH reference = GDALGetSpatialRef(dataset.get());
  if (const char* code = reference != nullptr ? OSRGetAuthorityCode(reference, nullptr) : nullptr)
    saved.system_code = code;
  const Size cells{GDALGetRasterXSize(dataset.get()), GDALGetRasterYSize(dataset.get())};
  saved.values.resize(cells.count());
  REQUIRE(GDALRasterIO(GDALGetRasterBand(dataset.get(), 1), GF_Read, 0, 0, cells.x, cells.y,
                       saved.values.data(), cells.x, cells.y, GDT_Float32, 0, 0) == CE_None);
  return saved;
}

}  // namespace warpglass::test
