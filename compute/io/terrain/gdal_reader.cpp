// Reads every binary raster format through GDAL, a window at a time, with its scaling, mask and georeference.
#include <cpl_string.h>
#include <gdal.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/interruption.h"
#include "compute/base/served_folder.h"
#include "compute/base/text.h"
#include "compute/io/table/units.h"
#include "compute/io/terrain/gdal.h"
#include "compute/io/terrain/raster.h"

namespace warpglass {
namespace {

std::string text_of(const char* text) { return text != nullptr ? text : ""; }

gdal::Dataset open(const std::string& name) {
  return gdal::Dataset(GDALOpenEx(name.c_str(), GDAL_OF_RASTER | GDAL_OF_READONLY | GDAL_OF_VERBOSE_ERROR,
                                  nullptr, nullptr, nullptr));
}

[[noreturn]] void refuse_as_damaged() {
  // GDAL starts many of its messages with the file's name.
  const std::string cause = text_of(CPLGetLastErrorMsg());
  throw InputError(formatted(
      "it is damaged or cut short ({})",
      printable(cause.substr(cause.rfind(": ") == std::string::npos ? 0 : cause.rfind(": ") + 2, 120))));
}

/// A NetCDF file with several variables is opened again, at the one that is wanted.
gdal::Dataset chosen_variable(gdal::Dataset whole, const TerrainOptions& options) {
  std::vector<std::string> names;
  std::vector<std::string> handles;
  for (int i = 1; GDALGetRasterCount(whole.get()) == 0; ++i) {
    const std::string handle =
        text_of(GDALGetMetadataItem(whole.get(), formatted("SUBDATASET_{}_NAME", i).c_str(), "SUBDATASETS"));
    if (handle.empty()) break;
    names.push_back(handle.substr(handle.rfind(':') + 1));
    handles.push_back(handle);
  }
  if (names.empty()) return whole;
  const auto is_wanted = [&](const std::string& name) {
    constexpr auto usual =
        std::to_array<std::string_view>({"z", "elevation", "elev", "height", "altitude", "topo", "topography",
                                         "bathymetry", "bed", "dem", "depth"});
    return options.layer.empty() ? options.holds_heights && std::ranges::count(usual, lower_case(name)) > 0
                                 : name == options.layer;
  };
  if (std::ranges::count_if(names, is_wanted) != 1)
    throw InputError(formatted("it holds {}; choose one with {}", printable(joined(names).substr(0, 300)),
                               options.layer_key))
        .with_columns(names);
  gdal::Dataset part = open(handles[std::ranges::find_if(names, is_wanted) - names.begin()]);
  if (!part) refuse_as_damaged();
  return part;
}

class GdalReader {
 public:
  GdalReader(gdal::Dataset dataset, std::filesystem::path path, const TerrainOptions& options)
      : dataset_(std::move(dataset)),
        path_(std::move(path)),
        options_(&options),
        cells_{GDALGetRasterXSize(dataset_.get()), GDALGetRasterYSize(dataset_.get())},
        is_picture_(text_of(GDALGetDriverShortName(GDALGetDatasetDriver(dataset_.get()))) == "PNG") {
    // Asking for a mask would make GDAL open whatever this names.
    if (GDALGetMetadataItem(dataset_.get(), "OVERVIEW_FILE", "OVERVIEWS") != nullptr)
      throw InputError("it names another file to be opened with it; remove OVERVIEW_FILE from its metadata");
    choose_band();
  }

  Raster read() {
    if (std::max(cells_.x, cells_.y) > 1'000'000)
      throw InputError(formatted("it has {} × {} cells, and a side may have a million", cells_.x, cells_.y));
    Raster raster(cells_, *options_, options_->holds_heights && holds_depths());
    read_georeference(raster);
    choose_scaling(raster);
    Size block;
    GDALGetBlockSize(band_, &block.x, &block.y);
    require_host_memory(static_cast<double>(block.count()) *
                        GDALGetDataTypeSizeBytes(GDALGetRasterDataType(band_)) *
                        GDALGetRasterCount(dataset_.get()));
    // Whole blocks of the file are read, so that none is inflated twice, but no more than a few million cells
    // at once.
    const int columns = std::min(std::max(block.x, 4096 / block.x * block.x), cells_.x);
    const int rows = std::clamp(block.y, 1, std::max(4'000'000 / columns, 1));
    for (int top = 0; top < cells_.y; top += rows) {
      throw_if_cancelled();
      for (int left = 0; left < cells_.x; left += columns)
        add_window(raster, {left, top}, {std::min(columns, cells_.x - left), std::min(rows, cells_.y - top)});
    }
    return raster;
  }

 private:
  void choose_band() {
    std::vector<GDALRasterBandH> bands;
    std::vector<std::string> numbers;
    for (int number = 1; number <= GDALGetRasterCount(dataset_.get()); ++number) {
      if (GDALGetRasterColorInterpretation(GDALGetRasterBand(dataset_.get(), number)) == GCI_AlphaBand)
        continue;
      bands.push_back(GDALGetRasterBand(dataset_.get(), number));
      numbers.push_back(std::to_string(number));
    }
    const auto chosen =
        static_cast<std::size_t>(std::ranges::find(numbers, options_->layer) - numbers.begin());
    const bool is_coloured = bands.size() == 3 && GDALGetRasterColorInterpretation(bands[0]) == GCI_RedBand;
    const bool lacks_layer =
        !options_->layer.empty() &&
        options_->layer !=
            text_of(bands.empty() ? nullptr : GDALGetMetadataItem(bands[0], "NETCDF_VARNAME", nullptr));
    if (chosen == bands.size() && (lacks_layer || (bands.size() != 1 && !is_coloured)))
      throw InputError(
          formatted("it has {} bands; choose one by its number with {}", bands.size(), options_->layer_key))
          .with_columns(numbers);
    band_ = bands[chosen < bands.size() ? chosen : 0];
    if (chosen == bands.size() && is_coloured) other_colours_ = {bands[1], bands[2]};
  }

  [[nodiscard]] std::string attribute(const char* name) const {
    return text_of(GDALGetMetadataItem(band_, name, nullptr));
  }

  [[nodiscard]] bool holds_depths() const {
    OGRAxisOrientation orientation = OAO_Other;
    if (OGRSpatialReferenceH system = GDALGetSpatialRef(dataset_.get());
        system != nullptr && OSRIsVertical(system) != 0)
      OSRGetAxis(system, "VERT_CS", 0, &orientation);
    if (orientation == OAO_Down || !attribute("positive").empty())
      return orientation == OAO_Down || lower_case(attribute("positive")) == "down";
    // What is called a depth may be a height after all, and is then mostly negative.
    std::array<double, 2> range{};
    return lower_case(attribute("NETCDF_VARNAME") + attribute("standard_name")).find("depth") !=
               std::string::npos &&
           GDALComputeRasterMinMax(band_, 1, range.data()) == CE_None &&
           (range[0] + range[1]) / 2 * GDALGetRasterScale(band_, nullptr) +
                   GDALGetRasterOffset(band_, nullptr) >
               0;
  }

  void read_georeference(Raster& raster) {
    const std::string variable = attribute("NETCDF_VARNAME");
    const NetcdfAxes axes =
        variable.empty() ? NetcdfAxes{}
                         : checked_netcdf_axes(std::filesystem::absolute(regular_file(path_)), variable);
    std::array<double, 6> matrix{};
    if (GDALGetGeoTransform(dataset_.get(), matrix.data()) != CE_None) {
      if (axes.has_coordinates)
        throw InputError("GDAL cannot place it by its coordinates" + conversion_advice("gdalwarp", path_));
      if (GDALGetGCPCount(dataset_.get()) > 0)
        throw InputError("it is placed by control points" + conversion_advice("gdalwarp", path_));
      return;
    }
    Georeference grid{{matrix[0], matrix[3]},
                      {cells_.x * matrix[1], cells_.x * matrix[4]},
                      {cells_.y * matrix[2], cells_.y * matrix[5]}};
    const auto reverse = [&grid](Point& side) {
      grid.corner = {grid.corner.x + side.x, grid.corner.y + side.y};
      side = {0.0 - side.x, 0.0 - side.y};
    };
    east_first_ = grid.across.x < 0;
    if (east_first_) reverse(grid.across);
    north_first_ = grid.across.x * grid.up.y < grid.across.y * grid.up.x;
    if (north_first_) reverse(grid.up);
    raster.metres_per_height_unit = gdal::read_crs(GDALGetSpatialRef(dataset_.get()), grid);
    const std::optional<Unit> length = find_unit(axes.unit, Dimension::length);
    if (grid.system.empty())
      std::tie(grid.in_degrees, grid.metres_per_unit) =
          std::pair(axes.unit.starts_with("deg"), length.value_or(Unit{}).factor);
    raster.states_unit = !grid.system.empty() || grid.in_degrees || length;
    raster.georeference = grid;
  }

  void choose_scaling(Raster& raster) {
    scale_ = GDALGetRasterScale(band_, nullptr);
    offset_ = GDALGetRasterOffset(band_, nullptr);
    missing_value_ = parse_number(attribute("missing_value")).value_or(NAN);
    const std::string unit = text_of(GDALGetRasterUnitType(band_));
    if (const std::optional<Unit> length = find_unit(unit, Dimension::length)) {
      raster.metres_per_height_unit = length->factor;
    } else if (!unit.empty() && options_->holds_heights && options_->height_unit.empty() &&
               raster.metres_per_height_unit == 0) {
      throw InputError(formatted(
          "its values are in {}, which is no length that is known; set terrain_height_unit", excerpt(unit)));
    }
    if (!is_picture_) return;
    // A palette of heights is grey, and one of classes is read by its numbers.
    palette_ = options_->holds_heights ? GDALGetRasterColorTable(band_) : nullptr;
    const double full = GDALGetRasterDataType(band_) == GDT_Byte ? 255 : 65'535;
    const std::optional<double> bits =
        parse_number(text_of(GDALGetMetadataItem(band_, "NBITS", "IMAGE_STRUCTURE")));
    const Interval heights =
        options_->grey_heights.empty() ? Interval{offset_, offset_ + scale_ * full} : options_->grey_heights;
    scale_ = heights.width();
    white_ = bits && GDALGetRasterColorTable(band_) == nullptr ? std::exp2(*bits) - 1 : full;
    offset_ = heights.low;
  }

  static std::vector<double> values_of(GDALRasterBandH band, Size first, Size size) {
    std::vector<double> values(size.count());
    if (GDALRasterIO(band, GF_Read, first.x, first.y, size.x, size.y, values.data(), size.x, size.y,
                     GDT_Float64, 0, 0) != CE_None)
      refuse_as_damaged();
    return values;
  }

  [[noreturn]] void refuse_colour() const {
    throw InputError(
        formatted("it is in colour, and a height map is grey; {} can choose one band", options_->layer_key));
  }

  [[nodiscard]] double grey_of(double index) const {
    const GDALColorEntry* colour = GDALGetColorEntry(palette_, static_cast<int>(index));
    if (colour == nullptr || colour->c4 == 0) return NAN;
    if (colour->c1 != colour->c2 || colour->c2 != colour->c3) refuse_colour();
    return colour->c1;
  }

  void add_window(Raster& raster, Size first, Size size) const {
    const std::vector<double> values = values_of(band_, first, size);
    const bool is_masked = GDALGetMaskFlags(band_) != GMF_ALL_VALID;
    const std::vector<double> mask =
        is_masked ? values_of(GDALGetMaskBand(band_), first, size) : std::vector<double>{};
    for (GDALRasterBandH band : other_colours_) {
      const std::vector<double> other = values_of(band, first, size);
      for (std::size_t i = 0; i < other.size(); ++i) {
        if (other[i] != values[i] && (!is_masked || mask[i] != 0)) refuse_colour();
      }
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      // An undeclared no-data value is recognised by the number in the file, before that is scaled.
      const bool is_void =
          !is_picture_ && (values[i] == -32'768 || values[i] == 65'535 || values[i] == missing_value_);
      if (is_void || (is_masked && mask[i] == 0)) continue;
      const int column = first.x + static_cast<int>(i % size.x);
      const int row = first.y + static_cast<int>(i / size.x);
      const double value = offset_ + scale_ * (palette_ != nullptr ? grey_of(values[i]) : values[i]) / white_;
      // In a picture, no level of grey stands for missing data.
      raster.add(east_first_ ? cells_.x - 1 - column : column, north_first_ ? cells_.y - 1 - row : row,
                 is_picture_ && value == 32'767 ? std::nextafter(value, 0.0) : value);
    }
  }

  gdal::Dataset dataset_;
  std::filesystem::path path_;
  const TerrainOptions* options_;
  Size cells_;
  bool is_picture_;
  GDALRasterBandH band_ = nullptr;
  std::vector<GDALRasterBandH> other_colours_;  ///< In a grey picture, these equal the first band.
  GDALColorTableH palette_ = nullptr;
  bool north_first_ = true;
  bool east_first_ = false;
  double scale_ = 1;
  double offset_ = 0;
  double white_ = 1;
  double missing_value_ = NAN;  ///< NetCDF may have this beside its fill value.
};

}  // namespace

std::optional<Raster> read_with_gdal(const std::filesystem::path& path, const TerrainOptions& options) {
  const std::string name = std::filesystem::absolute(regular_file(path));
  gdal::start();
  for (const std::filesystem::path& side : side_files(path)) require_allowed_file(side);
  std::optional<Raster> raster;
  // A raster can name other files, as HDF5 does for data that is stored outside it.
  run_confined(gdal::own_folders(), [&] {
    gdal::Dataset dataset = open(name);
    if (!dataset && !gdal::knows_format(name)) return;
    if (!dataset) refuse_as_damaged();
    raster = GdalReader(chosen_variable(std::move(dataset), options), path, options).read();
  });
  return raster;
}

}  // namespace warpglass
