#include "compute/io/terrain/terrain.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <fstream>
#include <numbers>
#include <utility>

#include "compute/core/error.h"
#include "compute/core/text.h"
#include "compute/io/files.h"
#include "compute/io/terrain/barriers.h"
#include "compute/io/terrain/raster.h"

namespace warpglass {
namespace {

/// The two old cells around a new cell's centre, and the second one's weight.
struct Between {
  Between(int new_index, int new_count, int old_count) {
    const double position = std::clamp((new_index + 0.5) * old_count / new_count - 0.5, 0.0, old_count - 1.0);
    first = static_cast<std::size_t>(position);
    second = static_cast<std::size_t>(std::ceil(position));
    weight = position - std::floor(position);
  }
  /// Not std::lerp, which can swallow a NaN.
  [[nodiscard]] double mix(double at_first, double at_second) const {
    return at_first + weight * (at_second - at_first);
  }
  [[nodiscard]] std::size_t nearest() const { return weight < 0.5 ? first : second; }

  std::size_t first;
  std::size_t second;
  double weight;
};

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

/// Whether that cell stands above both of its neighbours along x, or along y.
bool is_ridge(const Terrain& terrain, std::size_t x, std::size_t y) {
  const std::size_t columns = terrain.cells.x;
  const std::size_t cell = y * columns + x;
  const auto stands_above = [&](std::size_t next) {
    return terrain.heights[cell] > terrain.heights[cell - next] &&
           terrain.heights[cell] > terrain.heights[cell + next];
  };
  return (x > 0 && x + 1 < columns && stands_above(1)) ||
         (y > 0 && std::cmp_less(y + 1, terrain.cells.y) && stands_above(columns));
}

std::vector<double> interpolated(const Terrain& terrain, Size new_cells) {
  const Size cells = terrain.cells;
  std::vector<double> result;
  result.reserve(new_cells.count());
  for (int row = 0; row < new_cells.y; ++row) {
    const Between y(row, new_cells.y, cells.y);
    for (int column = 0; column < new_cells.x; ++column) {
      const Between x(column, new_cells.x, cells.x);
      const auto along = [&](std::size_t old_row) {
        return x.mix(terrain.heights[old_row * terrain.cells.x + x.first],
                     terrain.heights[old_row * terrain.cells.x + x.second]);
      };
      const double smooth = y.mix(along(y.first), along(y.second));
      const double nearest = terrain.heights[y.nearest() * cells.x + x.nearest()];
      // No new centre need fall on a crest that is one cell wide.
      result.push_back(std::isnan(smooth) || (nearest > smooth && is_ridge(terrain, x.nearest(), y.nearest()))
                           ? nearest
                           : smooth);
    }
  }
  return result;
}

/// Each new cell is the mean of the old ones that it covers, by area. It has data if half of that area has.
std::vector<double> averaged(const Terrain& terrain, Size new_cells) {
  const auto span_of = [](int index, int new_count, int old_count) {
    return Interval{1.0 * index * old_count / new_count, (index + 1.0) * old_count / new_count};
  };
  const auto overlap = [](Interval span, int cell) {
    return std::min(span.high, cell + 1.0) - std::max<double>(span.low, cell);
  };
  std::vector<double> result;
  result.reserve(new_cells.count());
  for (int row = 0; row < new_cells.y; ++row) {
    const Interval up = span_of(row, new_cells.y, terrain.cells.y);
    for (int column = 0; column < new_cells.x; ++column) {
      const Interval across = span_of(column, new_cells.x, terrain.cells.x);
      double sum = 0;
      double area = 0;
      for (auto y = static_cast<int>(up.low); y < up.high; ++y) {
        for (auto x = static_cast<int>(across.low); x < across.high; ++x) {
          const double height = terrain.heights[static_cast<std::size_t>(y) * terrain.cells.x + x];
          if (std::isnan(height)) continue;
          sum += overlap(across, x) * overlap(up, y) * height;
          area += overlap(across, x) * overlap(up, y);
        }
      }
      result.push_back(2 * area >= across.width() * up.width() ? sum / area : NAN);
    }
  }
  return result;
}

}  // namespace

std::vector<double> Terrain::resampled(Size new_cells) const {
  if (new_cells.x >= cells.x && new_cells.y >= cells.y) return interpolated(*this, new_cells);
  std::vector<double> result = averaged(*this, new_cells);
  keep_barriers(result, new_cells, std::vector<float>(heights.begin(), heights.end()), cells);
  return result;
}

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
