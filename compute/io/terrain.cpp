#include "compute/io/terrain.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <map>

#include "compute/core/error.h"
#include "compute/core/text.h"
#include "compute/io/cells.h"
#include "compute/io/files.h"

namespace warpglass {
namespace {

const std::vector<std::string> header_keys{"ncols",     "nrows",    "xllcorner", "yllcorner", "xllcenter",
                                           "yllcenter", "cellsize", "dx",        "dy",        "nodata_value"};

class EsriGrid {
 public:
  void read(std::string_view line) {
    std::string text(line.substr(0, line.find('#')));
    std::ranges::replace(text, ';', ' ');
    const std::vector<std::string> cells = split_cells(text, ' ');
    if (cells.empty()) return;
    if (values_.empty() && !number_in(cells.front())) {
      read_header(cells);
      return;
    }
    for (const std::string& cell : cells) values_.push_back(number(cell));
  }

  Terrain finish() {
    Terrain terrain{.cells = {count("ncols"), count("nrows")}};
    terrain.extent = {axis("x", terrain.cells.x), axis("y", terrain.cells.y)};
    if (values_.size() != terrain.cells.count()) {
      throw InputError(std::format("found {} values, but expected {} ({} columns × {} rows)", values_.size(),
                                   terrain.cells.count(), terrain.cells.x, terrain.cells.y));
    }
    // Compared as floats: writers print the header's value and the cells' with different digits.
    const auto no_data =
        static_cast<float>(header_.contains("nodata_value") ? header_["nodata_value"] : -9999);
    const std::size_t columns = terrain.cells.x;
    for (std::size_t row = terrain.cells.y; row-- > 0;) {
      for (const double value : std::span(values_).subspan(row * columns, columns)) {
        const bool missing = static_cast<float>(value) == no_data || !(std::abs(value) < 1e30);
        terrain.heights.push_back(missing ? std::numeric_limits<double>::quiet_NaN() : value);
      }
    }
    return terrain;
  }

 private:
  double number(const std::string& cell) {
    const std::optional<double> value = number_in(cell);
    if (!value) throw InputError(excerpt(cell) + " is not a number");
    marks_.note(cell);
    return *value;
  }

  void read_header(const std::vector<std::string>& cells) {
    std::string key = lower_case(cells.front());
    if (key.ends_with("centre")) key.replace(key.size() - 2, 2, "er");
    if (key == "nodata") key = "nodata_value";
    if (std::ranges::count(header_keys, key) == 0) {
      if (header_.empty()) return;  // A title.
      throw InputError("unknown header key " + excerpt(cells.front()) + suggestion(key, header_keys));
    }
    if (cells.size() != 2) throw InputError(key + " needs one value");
    if (!header_.emplace(key, number(cells[1])).second) throw InputError(key + " is given twice");
  }

  [[nodiscard]] double required(const std::string& key) const {
    const auto found = header_.find(key);
    if (found == header_.end())
      throw InputError("the header has no " + key + "; is this an ESRI ASCII grid?");
    if (!std::isfinite(found->second)) throw InputError(key + " is not finite");
    return found->second;
  }

  [[nodiscard]] int count(const std::string& key) const {
    const double value = required(key);
    if (value < 1 || value > 1e9 || value != std::floor(value)) {
      throw InputError(std::format("{} should be a positive whole number, but is {}", key, value));
    }
    return static_cast<int>(value);
  }

  [[nodiscard]] Interval axis(const std::string& name, int cells) const {
    const double spacing = required(header_.contains("d" + name) ? "d" + name : "cellsize");
    if (spacing <= 0) throw InputError(std::format("the cell size should be positive, but is {}", spacing));
    const bool centred = header_.contains(name + "llcenter");
    const double low = centred ? required(name + "llcenter") - spacing / 2 : required(name + "llcorner");
    return {low, low + cells * spacing};
  }

  std::map<std::string, double> header_;
  std::vector<double> values_;
  DecimalMarks marks_;
};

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

}  // namespace

std::vector<double> Terrain::resampled(Size new_cells) const {
  std::vector<double> result;
  result.reserve(new_cells.count());
  for (int row = 0; row < new_cells.y; ++row) {
    const Between y(row, new_cells.y, cells.y);
    for (int column = 0; column < new_cells.x; ++column) {
      const Between x(column, new_cells.x, cells.x);
      const auto along = [&](std::size_t old_row) {
        return x.mix(heights[old_row * cells.x + x.first], heights[old_row * cells.x + x.second]);
      };
      const double smooth = y.mix(along(y.first), along(y.second));
      result.push_back(std::isnan(smooth) ? heights[y.nearest() * cells.x + x.nearest()] : smooth);
    }
  }
  return result;
}

Terrain read_terrain(const std::filesystem::path& path) {
  const std::string text = read_text(path);
  EsriGrid grid;
  std::size_t line_number = 0;
  try {
    for (const std::string_view line : split_lines(text)) {
      ++line_number;
      grid.read(line);
    }
    line_number = 0;
    return grid.finish();
  } catch (const InputError& error) {
    throw InputError(std::format("{}{}: {}", path.string(),
                                 line_number > 0 ? std::format(":{}", line_number) : "", error.what()));
  }
}

}  // namespace warpglass
