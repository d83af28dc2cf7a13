// Reads ESRI ASCII grids, and GeoClaw's, which put each value before its key. GDAL reads them too, but it
// silently accepts a file that is cut short or has decimal commas.
#include <algorithm>
#include <cmath>
#include <map>

#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/io/table/cells.h"
#include "compute/io/terrain/raster.h"

namespace warpglass {
namespace {

const std::vector<std::string> header_keys{"ncols",     "nrows",    "xllcorner", "yllcorner", "xllcenter",
                                           "yllcenter", "cellsize", "dx",        "dy",        "nodata_value"};

std::string standard_key(const std::string& word) {
  std::string key = lower_case(word);
  if (key.ends_with("centre")) key.replace(key.size() - 2, 2, "er");
  // GeoClaw's values stand at the nodes that its header gives.
  if (key == "xlower" || key == "ylower") key = key.substr(0, 1) + "llcenter";
  if (key == "mx" || key == "my") key = key == "mx" ? "ncols" : "nrows";
  return key == "nodata" ? "nodata_value" : key;
}

class EsriGrid {
 public:
  void read(std::string_view line) {
    std::string text(line.substr(0, line.find('#')));
    std::ranges::replace(text, ';', ' ');
    Cells cells = split_cells(text, ' ');
    if (cells.empty()) return;
    if (values_.empty() && cells.size() > 1 && is_number(cells[0]) &&
        std::ranges::count(header_keys, standard_key(cells[1])) > 0)
      return read_header({cells[1], cells[0]});
    if (values_.empty() && !is_number(cells.front())) {
      read_header(cells);
      return;
    }
    for (const std::string& cell : cells) values_.push_back(number(cell));
  }

  Raster finish(const TerrainOptions& options) {
    const Size cells{count("ncols"), count("nrows")};
    const Rectangle extent{axis("x", cells.x), axis("y", cells.y)};
    if (values_.size() != cells.count()) {
      throw InputError(formatted("found {} values, but expected {} ({} columns × {} rows)", values_.size(),
                                 cells.count(), cells.x, cells.y));
    }
    // These are compared as floats, since writers print the header's value and the cells' with different
    // digits.
    const auto no_data = static_cast<float>(header_.contains("nodata_value") ? header_["nodata_value"] : NAN);
    Raster raster(cells, options);
    raster.set_extent(extent);
    auto value = values_.begin();
    for (int row = cells.y - 1; row >= 0; --row) {
      for (int column = 0; column < cells.x; ++column, ++value) {
        if (static_cast<float>(*value) != no_data) raster.add(column, row, *value);
      }
    }
    return raster;
  }

 private:
  double number(const std::string& cell) {
    const std::optional<double> value =
        parse_cell_number(cell, cell.find(',') != std::string::npos ? ',' : '.');
    if (!value) throw InputError(excerpt(cell) + " is not a number");
    marks_.note(cell);
    std::ignore = marks_.decide(';');
    return *value;
  }

  void read_header(const std::vector<std::string>& cells) {
    const std::string key = standard_key(cells.front());
    if (std::ranges::count(header_keys, key) == 0) {
      if (header_.empty()) return;  // The line is a title.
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
      throw InputError(formatted("{} should be a positive whole number, but is {}", key, value));
    }
    return static_cast<int>(value);
  }

  [[nodiscard]] Interval axis(const std::string& name, int cells) const {
    const double spacing = required(header_.contains("d" + name) ? "d" + name : "cellsize");
    if (spacing <= 0) throw InputError(formatted("the cell size should be positive, but is {}", spacing));
    const bool centred = header_.contains(name + "llcenter");
    const double low = centred ? required(name + "llcenter") - spacing / 2 : required(name + "llcorner");
    return {low, low + cells * spacing};
  }

  std::map<std::string, double> header_;
  std::vector<double> values_;
  DecimalMarks marks_;
};

}  // namespace

Raster read_esri(const std::filesystem::path& path, const TerrainOptions& options) {
  const std::string text = read_text(path);
  // At worst, the whole file is one line of very short numbers.
  require_host_memory(sizeof(std::string) * static_cast<double>(std::ranges::count_if(text, [](char letter) {
                        return letter <= ' ' || letter == ';';
                      })));
  EsriGrid grid;
  std::size_t line_number = 0;
  for (const std::string_view line : split_lines(text)) {
    try {
      ++line_number;
      grid.read(line);
    } catch (const InputError& error) {
      throw InputError(formatted("{}:{}: {}", path.string(), line_number, error.what()));
    }
  }
  return grid.finish(options);
}

}  // namespace warpglass
