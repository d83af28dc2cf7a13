// Chooses the reader for a file, settles its units, and writes the report of what was read.
#include "compute/io/terrain/terrain.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/fits_reader.h"
#include "compute/io/table/units.h"
#include "compute/io/terrain/gdal.h"
#include "compute/io/terrain/raster.h"

namespace warpglass {
namespace {

using Coordinates = TerrainOptions::Coordinates;

/// ArcGIS and GDAL leave a text grid's coordinate system in a file beside it.
Raster with_prj_file(Raster raster, const std::filesystem::path& path, const TerrainOptions& options) {
  for (const std::filesystem::path& side : side_files(path)) {
    if (lower_case(side.extension().string()) != ".prj" || !raster.georeference ||
        !raster.georeference->system.empty())
      continue;
    try {
      Georeference grid = *raster.georeference;
      const double height_unit = gdal::read_crs_from_prj(side, grid);
      // A table's header is not overruled, but it rarely says which kind of foot it means.
      if (raster.states_unit &&
          (grid.in_degrees != raster.georeference->in_degrees ||
           std::abs(grid.metres_per_unit / raster.georeference->metres_per_unit - 1) > 1e-5))
        continue;
      raster.georeference = grid;
      if (raster.metres_per_height_unit == 0) raster.metres_per_height_unit = height_unit;
      raster.states_unit = raster.states_unit || !grid.system.empty();
    } catch (const InputError&) {
      if (options.coordinates == Coordinates::automatic) throw;
    }
  }
  return raster;
}

Raster read_any(const std::filesystem::path& path, const TerrainOptions& options) {
  std::string start = lower_case(first_bytes(path, 4096));
  const bool is_wide_text = start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
  const bool is_text =
      is_wide_text || std::ranges::none_of(start, [](char byte) { return byte >= 0 && byte < '\t'; });
  std::erase(start, '\0');
  if (is_text && std::ranges::any_of(std::array{"ncols", "nrows", "cellsize"},
                                     [&](const char* key) { return start.find(key) != std::string::npos; }))
    return with_prj_file(read_esri(path, options), path, options);
  // A raw raster has no signature, so a table must not be taken for one merely because a header file lies
  // beside it.
  const std::string ending = lower_case(path.extension().string());
  const bool is_table = is_text && (ending == ".csv" || ending == ".xyz" || ending == ".txt");
  if (std::optional<Raster> raster = is_table ? std::nullopt : read_with_gdal(path, options))
    return with_prj_file(std::move(*raster), path, options);
  if (start.find("<vrtdataset") != std::string::npos)
    throw InputError("it is a VRT, which only points to other files" +
                     conversion_advice("gdal_translate", path));
  if (is_text || is_fits(path)) return with_prj_file(read_xyz(path, options), path, options);
  throw InputError(start.starts_with("pk\3\4") || start.starts_with("\x1F\x8B")
                       ? "it is an archive; unpack it first"
                       : "it is damaged, or in no format that is read here" +
                             conversion_advice("gdal_translate", path));
}

Interval range_of(std::span<const double> heights) {
  Interval range{unlimited, -unlimited};
  for (const double height : heights) range = {std::fmin(range.low, height), std::fmax(range.high, height)};
  return range;
}

/// Guesses the unit of a grid that states none. Read as metres, a grid in degrees would be as thin and tall
/// as a needle.
bool looks_like_degrees(const Georeference& grid, Size file_cells, double relief) {
  const Rectangle globe{{-181, 361}, {-91, 91}};
  if (!grid.is_axis_aligned() || !globe.contains(grid.corner) || !globe.contains(grid.at({1, 1})))
    return false;
  const double cell = grid.across.x / file_cells.x;
  const auto is_whole = [](double number) {
    return number > 0.5 && std::abs(number - std::round(number)) < 1e-4 * number &&
           std::abs(number - std::round(number)) < 1e-3;
  };
  const bool is_in_arc_seconds = cell < 0.1 && is_whole(3600 * cell) && !is_whole(1e5 * cell);
  const double side = std::max(grid.across.x, grid.up.y);
  if (relief <= (is_in_arc_seconds ? 1 : 10) * side) return false;
  if (cell < 0.1) return true;
  throw InputError(
      formatted("it is {:.4g} wide under {:.4g} m of relief, so its x and y may be degrees; set "
                "terrain_units to degrees or metres",
                side, relief));
}

double metres_per_height_unit(const Raster& raster, const TerrainOptions& options) {
  if (!options.height_unit.empty()) {
    if (const std::optional<Unit> unit = find_unit(options.height_unit, Dimension::length))
      return unit->factor;
    throw InputError("terrain_height_unit", formatted("there is no unit {}; use m, cm, mm, ft or us-ft",
                                                      excerpt(options.height_unit)));
  }
  if (raster.metres_per_height_unit > 0) return raster.metres_per_height_unit;
  const double across = raster.georeference ? raster.georeference->metres_per_unit : 1;
  if (options.holds_heights && across > 0.3 && across < 0.31)
    throw InputError(
        "its x and y are in feet, and its heights have no unit; set terrain_height_unit to ft or m");
  return 1;
}

void override_unit(Georeference& grid, Coordinates coordinates) {
  const double metres = coordinates == Coordinates::feet
                            ? metres_per_foot
                            : (coordinates == Coordinates::survey_feet ? metres_per_survey_foot : 1);
  const bool in_degrees = coordinates == Coordinates::degrees;
  // A system that is wrong about its unit cannot be right about the place.
  if (in_degrees != grid.in_degrees || std::abs(metres / grid.metres_per_unit - 1) > 1e-5)
    grid.system.clear();
  std::tie(grid.in_degrees, grid.metres_per_unit) = std::pair(in_degrees, metres);
}

std::string unit_name(double metres) {
  if (metres > 0.3 && metres < 0.31) return metres == metres_per_foot ? "feet" : "US survey feet";
  return metres == 1 ? "metres" : formatted("units of {:g} m", metres);
}

std::string georeference_text(const Terrain& terrain, bool is_stated) {
  const auto& [x, y] = terrain.extent;
  if (!terrain.georeference) return " It has no place of its own.";
  const Georeference& grid = *terrain.georeference;
  const std::string system = gdal::name_of(grid.system);
  std::string text = formatted(" Its x and y are {}in {}{}", is_stated ? "" : "taken to be ",
                               grid.in_degrees ? "degrees" : unit_name(grid.metres_per_unit),
                               system.empty() ? "" : ", of " + system);
  if (grid.keeps_coordinates())
    return text + formatted("; it spans x {:.9g} to {:.9g} m and y {:.9g} to {:.9g} m.", x.low, x.high, y.low,
                            y.high);
  text += formatted(
      "; here they are metres on the ground from its corner at ({:.9g}, {:.9g}), up to {:.6g} and {:.6g}",
      grid.corner.x, grid.corner.y, x.high, y.high);
  if (!grid.is_axis_aligned())
    text += formatted(", along axes that are turned by {:.3g}°",
                      std::atan2(grid.across.y, grid.across.x) * 180 / std::numbers::pi);
  return text + ".";
}

Terrain in_metres(Raster raster, const std::filesystem::path& path, const TerrainOptions& options) {
  const bool is_overruled = options.coordinates != Coordinates::automatic;
  if (raster.georeference && is_overruled) override_unit(*raster.georeference, options.coordinates);
  const double height_unit = metres_per_height_unit(raster, options);
  Terrain terrain = raster.finished();
  for (double& height : terrain.heights) height *= height_unit;
  const Interval heights = range_of(terrain.heights);
  const Size cells = raster.file_cells();
  terrain.extent = {{0, cells.x * options.cell_metres}, {0, cells.y * options.cell_metres}};
  if (std::optional<Georeference>& grid = raster.georeference) {
    if (!is_overruled && !raster.states_unit && options.holds_heights)
      grid->in_degrees = looks_like_degrees(*grid, cells, heights.width());
    grid->cells = terrain.cells;
    grid->compute_extent();
    terrain.extent = grid->extent;
    terrain.georeference = std::make_shared<const Georeference>(*grid);
  }
  const bool is_finite = terrain.extent.x.width() < 1e12 && terrain.extent.y.width() < 1e12;
  if (!is_finite || terrain.extent.x.empty() || terrain.extent.y.empty())
    throw InputError("its cells have no usable size");

  std::string& text = terrain.report.text;
  text = formatted("{} {} × {} cells",
                   text.empty() ? printable(path.filename().string()) + ":" : text + " That is", cells.x,
                   cells.y);
  if (options.holds_heights || terrain.georeference)
    text += formatted(" of {:.4g} × {:.4g} m", terrain.extent.x.width() / cells.x,
                      terrain.extent.y.width() / cells.y);
  if (const auto gaps =
          std::ranges::count_if(terrain.heights, [](double height) { return std::isnan(height); });
      gaps > 0)
    text += formatted(", {:.3g}% with no data",
                      100.0 * static_cast<double>(gaps) / static_cast<double>(terrain.heights.size()));
  text += "." + georeference_text(terrain, is_overruled || raster.states_unit);
  const bool states_height = raster.metres_per_height_unit > 0 || !options.height_unit.empty();
  text += options.holds_heights
              ? formatted(" Its {} are {}in {}, and the bed runs from {:.6g} to {:.6g} m.",
                          raster.holds_depths() ? "depths" : "heights", states_height ? "" : "taken to be ",
                          unit_name(height_unit), heights.low, heights.high)
              : formatted(" Its values run from {:.6g} to {:.6g}{}.", heights.low, heights.high,
                          height_unit == 1 ? "" : " m, from " + unit_name(height_unit));
  return terrain;
}

}  // namespace

Terrain read_terrain(const std::filesystem::path& path, const TerrainOptions& options) {
  try {
    return in_metres(read_any(path, options), path, options);
  } catch (const InputError& error) {
    const std::string_view cause = error.what();
    if (cause.starts_with(path.string()) || cause.starts_with("cannot read") || !error.key().empty()) throw;
    throw InputError(formatted("{}: {}", path.string(), cause)).with_columns(error.columns());
  }
}

}  // namespace warpglass
