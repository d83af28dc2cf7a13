// Accumulates a file's cells into sums and counts, and recognises the values that mean no data.
#include "compute/io/terrain/raster.h"

#include <algorithm>
#include <cmath>

#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/base/format.h"

namespace warpglass {
namespace {

constexpr double max_side = 16384;  ///< The longest side of a texture in OpenGL 4.1.
constexpr double doubtful_value = -9999;

std::size_t coarse_index(int index, int from, int to) { return static_cast<std::size_t>(index) * to / from; }

/// How many of the file's `from` cells along an axis fall into that one of the `to` cells.
std::size_t file_cells_in(std::size_t index, int from, int to) {
  const auto first = [&](std::size_t cell) { return (cell * from + to - 1) / to; };
  return first(index + 1) - first(index);
}

}  // namespace

Raster::Raster(Size file_cells, const TerrainOptions& options, bool says_depths)
    : file_cells_(file_cells), sign_(options.depths || says_depths ? -1 : 1) {
  constexpr double max_file_cells = 4e9;
  if (static_cast<double>(file_cells.count()) > max_file_cells) {
    throw InputError(
        formatted("it has {} × {} cells, and may have four billion in all; gdal_translate can cut out a part",
                  file_cells.x, file_cells.y));
  }
  const double factor = std::max({1.0, std::sqrt(static_cast<double>(file_cells.count()) / options.max_cells),
                                  std::max(file_cells.x, file_cells.y) / max_side});
  cells_ = {std::max(static_cast<int>(file_cells.x / factor), 1),
            std::max(static_cast<int>(file_cells.y / factor), 1)};
  if (options.holds_heights && cells_ != file_cells)
    peak_cells_ = {std::min(file_cells.x, 3 * cells_.x), std::min(file_cells.y, 3 * cells_.y)};
  require_host_memory(static_cast<double>(cells_.count() * (2 * sizeof(double) + sizeof(unsigned)) +
                                          peak_cells_.count() * sizeof(float)));
  peaks_.resize(peak_cells_.count(), NAN);
  sums_.resize(cells_.count());
  counts_.resize(cells_.count());
}

void Raster::add(int column, int row, double value) {
  // Files often hold these without declaring them, and no ground lies there.
  const bool is_void = value == -32'768 || std::abs(value) == 32'767 || value == -99'999 || value == -999'999;
  if (is_void || !(std::abs(value) < 1e30)) return;
  const std::size_t cell =
      coarse_index(row, file_cells_.y, cells_.y) * cells_.x + coarse_index(column, file_cells_.x, cells_.x);
  if (value == doubtful_value) {
    doubtful_.resize(cells_.count());
    ++doubtful_[cell];
    return;
  }
  lowest_value_ = std::min(lowest_value_, value);
  sums_[cell] += sign_ * value;
  ++counts_[cell];
  if (peaks_.empty()) return;
  float& peak = peaks_[coarse_index(row, file_cells_.y, peak_cells_.y) * peak_cells_.x +
                       coarse_index(column, file_cells_.x, peak_cells_.x)];
  peak = std::fmax(peak, static_cast<float>(sign_ * value));
}

void Raster::set_extent(Rectangle extent) {
  georeference = {
      .corner = {extent.x.low, extent.y.low}, .across = {extent.x.width(), 0}, .up = {0, extent.y.width()}};
}

Terrain Raster::finished() {
  for (std::size_t i = 0; i < doubtful_.size() && lowest_value_ < 0.9 * doubtful_value; ++i) {
    sums_[i] += sign_ * doubtful_value * doubtful_[i];
    counts_[i] += doubtful_[i];
  }
  Terrain terrain{.cells = cells_, .report = report};
  terrain.heights.reserve(sums_.size());
  for (std::size_t i = 0; i < sums_.size(); ++i) {
    const std::size_t whole = file_cells_in(i % cells_.x, file_cells_.x, cells_.x) *
                              file_cells_in(i / cells_.x, file_cells_.y, cells_.y);
    terrain.heights.push_back(2 * std::size_t{counts_[i]} >= whole ? sums_[i] / counts_[i] : NAN);
  }
  if (!peaks_.empty()) keep_barriers(terrain.heights, cells_, peaks_, peak_cells_);
  if (cells_ != file_cells_) {
    terrain.notes.push_back(
        formatted("The terrain's {} × {} cells were averaged down to {} × {} to fit; see terrain_cells.",
                  file_cells_.x, file_cells_.y, cells_.x, cells_.y));
  }
  return terrain;
}

std::string conversion_advice(std::string_view program, const std::filesystem::path& path) {
  std::string quoted;
  for (const char letter : path.string()) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return formatted("; convert it with: {} '{}' terrain.tif", program, quoted);
}

}  // namespace warpglass
