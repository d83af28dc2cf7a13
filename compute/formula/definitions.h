// The names that a scene can define for its formulas: constants, sub-formulas, grids and series.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compute/base/geometry.h"

namespace warpglass {

/// A named number of a scene. The window gives it a slider.
struct Constant {
  std::string name;
  double value = 0;
  Interval slider;
  std::string label;
  std::string unit;
  std::string help;
  bool is_whole = false;  ///< It counts something, so its slider and its sweeps keep to whole numbers.
  bool operator==(const Constant&) const = default;
};

struct SubFormula {
  std::string name;
  std::string text;
  bool operator==(const SubFormula&) const = default;
};

struct Samples;
struct Georeference;

/// The part of the plane in which a simulation evaluates its formulas.
struct Region {
  Rectangle extent;
  /// Null unless it is a terrain with a position on the Earth.
  std::shared_ptr<const Georeference> georeference;
  bool operator==(const Region&) const = default;
};

/// A time as a table or a key gives it.
struct Moment {
  /// Whether `seconds` counts from an arbitrary zero, from midnight, or from the start of 1970.
  enum class Kind : std::uint8_t { elapsed, clock, date };

  Kind kind = Kind::elapsed;
  double seconds = 0;
  bool operator==(const Moment&) const = default;
};

/// An entry of a scene's [grids] or [series]. Its file is read when a formula first uses it.
struct DataFile {
  enum class Kind : std::uint8_t { grid, series };

  /// Reads the file, and reads it again only if it has changed. Copies of a DataFile share one reader.
  class Reader {
   public:
    virtual ~Reader() = default;
    /// A grid is returned in the region's coordinates. Throws InputError.
    virtual std::shared_ptr<const Samples> read(const DataFile& file,
                                                const std::optional<Region>& region) = 0;
    /// Returns null if the file has not been read.
    [[nodiscard]] virtual std::shared_ptr<const Samples> last_read(const DataFile& file) const = 0;
  };

  std::string name;
  Kind kind = Kind::grid;
  std::string path;
  std::string part;  ///< A grid's layer, or a series' columns. If it is empty, the file decides.
  std::shared_ptr<Reader> reader;

  /// Its key in the scene, which is "grids.NAME" or "series.NAME".
  [[nodiscard]] std::string key() const { return (kind == Kind::grid ? "grids." : "series.") + name; }
  [[nodiscard]] std::string part_name() const { return kind == Kind::grid ? "layer" : "columns"; }
  [[nodiscard]] std::string part_key() const { return key() + "." + part_name(); }
  bool operator==(const DataFile& other) const {
    return name == other.name && kind == other.kind && path == other.path && part == other.part;
  }
};

/// The names that a scene adds to its formulas, in the order of its file.
struct Definitions {
  std::vector<Constant> constants;
  std::vector<SubFormula> formulas;
  std::vector<DataFile> files;
  /// A grid with no position of its own is stretched over this.
  std::optional<Region> region;
  /// The moment in the series at which t is 0. If it is not set, usual_start() chooses.
  std::optional<Moment> start;

  [[nodiscard]] bool defines(std::string_view name) const;
  /// Returns a copy whose region is `extent`, unless there is a region already.
  [[nodiscard]] Definitions over(Rectangle extent) const;
  bool operator==(const Definitions&) const = default;
};

}  // namespace warpglass
