// The rectangle that a grid covers, and its division into cells.
#pragma once

#include <string>
#include <vector>

#include "compute/core/parameter_table.h"
#include "compute/formula/definitions.h"

namespace warpglass {

/// A 2D grid in world coordinates. It evaluates initial conditions on the host, in double precision.
struct Domain {
  Size cells;
  Rectangle extent;

  [[nodiscard]] double dx() const { return extent.x.width() / cells.x; }
  [[nodiscard]] double dy() const { return extent.y.width() / cells.y; }
  [[nodiscard]] std::vector<double> centres_x() const;
  [[nodiscard]] std::vector<double> centres_y() const;

  /// The column and row of the cell that holds a point. The point must be inside the extent.
  [[nodiscard]] Size cell_at(Point point) const;

  /// Evaluates the formula of the parameter `key` at every cell centre. If `bed` is given, the formula may
  /// use that name too.
  [[nodiscard]] std::vector<double> evaluate(const std::string& key, const FormulaText& formula,
                                             const Definitions& definitions,
                                             std::span<const double> bed = {}) const;

  enum class Sign : std::uint8_t { any, positive };
  /// Throws InputError, naming the key and the position, unless `value` in cell `index` fits a float.
  void require(const char* key, double value, std::size_t index, Sign sign = Sign::any) const;
};

}  // namespace warpglass
