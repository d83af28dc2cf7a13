#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compute/core/geometry.h"

namespace warpglass {

/// A named number of a scene. The window gives it a slider.
struct Constant {
  std::string name;
  double value = 0;
  Interval slider;
  std::string label;
  std::string unit;
  std::string help;
  bool operator==(const Constant&) const = default;
};

struct SubFormula {
  std::string name;
  std::string text;
  bool operator==(const SubFormula&) const = default;
};

struct Samples;

/// An entry of a scene's [grids] or [series]. Its file is read when a formula first uses it.
struct DataFile {
  enum class Kind : std::uint8_t { grid, series };

  std::string name;
  Kind kind = Kind::grid;
  std::string path;
  /// Throws InputError.
  std::function<std::shared_ptr<const Samples>(const std::string& path)> read;

  /// "grids.NAME" or "series.NAME".
  [[nodiscard]] std::string key() const { return (kind == Kind::grid ? "grids." : "series.") + name; }
  bool operator==(const DataFile& other) const {
    return name == other.name && kind == other.kind && path == other.path;
  }
};

/// The part of the plane in which a simulation evaluates its formulas.
struct Region {
  Rectangle extent;
  std::optional<Rectangle> degrees;  ///< The same edges as longitude and latitude, if those are known.
  bool operator==(const Region&) const = default;
};

/// The names that a scene adds to its formulas, in the order of its file.
struct Definitions {
  std::vector<Constant> constants;
  std::vector<SubFormula> formulas;
  std::vector<DataFile> files;
  /// A grid with no position of its own is stretched over this.
  std::optional<Region> region;

  [[nodiscard]] bool defines(std::string_view name) const;
  /// A copy with that extent as its region, unless it has a region already.
  [[nodiscard]] Definitions over(Rectangle extent) const;
  bool operator==(const Definitions&) const = default;
};

}  // namespace warpglass
