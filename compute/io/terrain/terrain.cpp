#include "compute/io/terrain/terrain.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <fstream>
#include <numbers>

#include "compute/core/error.h"
#include "compute/core/text.h"
#include "compute/io/files.h"
#include "compute/io/terrain/raster.h"

namespace warpglass {
namespace {

Raster read_any(const std::filesystem::path& path, const TerrainOptions& options) {
  using namespace std::string_view_literals;
  std::string start(4096, '\0');
  start.resize(std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
  if (start.starts_with("\x89PNG")) return read_grey_png(path, options);
  for (const std::string_view mark : {"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}) {
    if (start.starts_with(mark)) return read_geotiff(path, options);
  }
  const bool is_wide_text = start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
  const auto is_binary = [](char byte) { return byte >= 0 && byte < '\t'; };
  if (!is_wide_text && std::ranges::any_of(start, is_binary))
    throw InputError("it is not ESRI ASCII, XYZ, GeoTIFF or PNG" + conversion_advice("gdal_translate", path));
  const std::string text = read_text(path);
  const std::string head = lower_case(text.substr(0, 4096));
  const bool is_esri = head.find("ncols") != std::string::npos ||
                       head.find("cellsize") != std::string::npos || head.find("nrows") != std::string::npos;
  return is_esri ? read_esri(path, text, options) : read_xyz(path, text, options);
}

/// Flat about the middle latitude, on the WGS 84 ellipsoid. That is good to 1% over 100 km from north to
/// south.
Rectangle in_metres(Rectangle degrees) {
  if (degrees.y.low < -91 || degrees.y.high > 91 || degrees.x.width() > 361) {
    throw InputError(
        std::format("its y runs from {:.6g} to {:.6g}, which is no latitude; set terrain_units to metres",
                    degrees.y.low, degrees.y.high));
  }
  constexpr double equator_metres = 6'378'137;
  constexpr double eccentricity_squared = 0.00669438;
  constexpr double radians = std::numbers::pi / 180;
  const double latitude = degrees.y.at(0.5) * radians;
  const double squash = 1 - eccentricity_squared * std::pow(std::sin(latitude), 2);
  const double across = equator_metres / std::sqrt(squash);
  return {{0, degrees.x.width() * radians * across * std::cos(latitude)},
          {0, degrees.y.width() * radians * across * (1 - eccentricity_squared) / squash}};
}

}  // namespace

Terrain read_terrain(const std::filesystem::path& path, const TerrainOptions& options) {
  try {
    using enum TerrainOptions::Coordinates;
    const Raster raster = read_any(path, options);
    Terrain terrain = raster.finished();
    if (!raster.extent) {
      terrain.extent.x.high *= options.cell_metres;
      terrain.extent.y.high *= options.cell_metres;
    } else if (options.coordinates == automatic ? raster.in_degrees : options.coordinates == degrees) {
      terrain.degrees = terrain.extent;
      terrain.extent = in_metres(terrain.extent);
      terrain.notes.emplace_back("The terrain's degrees were turned into metres from its south-west corner.");
    }
    const bool is_finite = terrain.extent.x.width() < 1e12 && terrain.extent.y.width() < 1e12;
    if (!is_finite || terrain.extent.x.empty() || terrain.extent.y.empty())
      throw InputError("its cells have no usable size");
    if (raster.says_depth && !options.depths)
      terrain.notes.emplace_back(
          "The terrain's depths were read as heights; if they grow downwards, set terrain_depths.");
    return terrain;
  } catch (const InputError& error) {
    const std::string_view cause = error.what();
    if (cause.starts_with(path.string()) || cause.starts_with("cannot read")) throw;
    throw InputError(std::format("{}: {}", path.string(), cause));
  }
}

}  // namespace warpglass
