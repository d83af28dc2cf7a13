// Checks a NetCDF variable's axes. GDAL's raster interface assumes that they are even and in the usual order,
// whatever they are, so they are read here through its multidimensional interface.
#include <gdal.h>

#include <algorithm>
#include <cmath>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/terrain/gdal.h"
#include "compute/io/terrain/raster.h"

namespace warpglass {
namespace {

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, void (*)(Handle)>;

void require_even(GDALMDArrayH axis, const std::string& name) {
  const std::size_t count = GDALMDArrayGetTotalElementsCount(axis);
  if (count < 3 || count > 1'000'000 || GDALMDArrayGetDimensionCount(axis) != 1) return;
  std::vector<double> coordinates(count);
  const Owned<GDALExtendedDataTypeH> type(GDALExtendedDataTypeCreate(GDT_Float64),
                                          GDALExtendedDataTypeRelease);
  const GUInt64 start = 0;
  if (GDALMDArrayRead(axis, &start, &count, nullptr, nullptr, type.get(), coordinates.data(), nullptr, 0) ==
      0)
    return;
  // Longitudes may pass from 180 to −180.
  for (std::size_t i = 1; i < count && name.starts_with("lon"); ++i)
    coordinates[i] = coordinates[i - 1] + std::remainder(coordinates[i] - coordinates[i - 1], 360);
  const double step = (coordinates.back() - coordinates.front()) / static_cast<double>(count - 1);
  for (std::size_t i = 0; i < count; ++i) {
    if (!(std::abs(coordinates[i] - coordinates[0] - static_cast<double>(i) * step) < 0.25 * std::abs(step)))
      throw InputError(
          formatted("its {} is not evenly spaced; resample it, as cdo remapbil does", excerpt(name)));
  }
}

}  // namespace

NetcdfAxes checked_netcdf_axes(const std::string& file, const std::string& variable) {
  const gdal::Dataset dataset(GDALOpenEx(file.c_str(), GDAL_OF_MULTIDIM_RASTER, nullptr, nullptr, nullptr));
  const Owned<GDALGroupH> root(dataset ? GDALDatasetGetRootGroup(dataset.get()) : nullptr, GDALGroupRelease);
  const Owned<GDALMDArrayH> array(
      root ? GDALGroupResolveMDArray(root.get(), variable.c_str(), "/", nullptr) : nullptr,
      GDALMDArrayRelease);
  if (!array) return {};
  std::size_t count = 0;
  const std::shared_ptr<GDALDimensionH> dimensions(
      GDALMDArrayGetDimensions(array.get(), &count),
      [&count](GDALDimensionH* all) { GDALReleaseDimensions(all, count); });
  NetcdfAxes axes;
  std::string name;
  for (GDALDimensionH dimension : std::span(dimensions.get(), count).last(std::min<std::size_t>(count, 2))) {
    name = lower_case(GDALDimensionGetName(dimension));
    const Owned<GDALMDArrayH> axis(GDALDimensionGetIndexingVariable(dimension), GDALMDArrayRelease);
    if (!axis) continue;
    require_even(axis.get(), name);
    axes = {.has_coordinates = true, .unit = GDALMDArrayGetUnit(axis.get())};
    if (axes.unit.empty() && name.starts_with("lon")) axes.unit = "degrees";
  }
  if (name == "y" || name.starts_with("lat") || name.starts_with("north"))
    throw InputError(formatted("its rows run along {}; transpose it, as ncpdq does", excerpt(name)));
  return axes;
}

}  // namespace warpglass
