#pragma once

#include <string>
#include <vector>

#include "compute/core/parameter_table.h"
#include "compute/formula/definitions.h"

namespace warpglass {

/// A grid's place in the world, and the work in double that sets up its initial state.
struct Domain {
  Size cells;
  Rectangle extent;

  [[nodiscard]] double dx() const { return extent.x.width() / cells.x; }
  [[nodiscard]] double dy() const { return extent.y.width() / cells.y; }
  [[nodiscard]] std::vector<double> centres_x() const;
  [[nodiscard]] std::vector<double> centres_y() const;

  /// The column and row that hold a point of the extent.
  [[nodiscard]] Size cell_at(Point point) const;

  /// Parameter `key`'s formula at every cell centre. With `bed`, the formula may use that name too.
  [[nodiscard]] std::vector<double> evaluate(const std::string& key, const FormulaText& formula,
                                             const Definitions& definitions,
                                             std::span<const double> bed = {}) const;

  enum class Sign : std::uint8_t { any, positive };
  /// Throws InputError, with the key and the place, unless `value` in cell `index` suits a float.
  void require(const char* key, double value, std::size_t index, Sign sign = Sign::any) const;
};

}  // namespace warpglass
