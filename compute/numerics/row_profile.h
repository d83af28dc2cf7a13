// Plots along a grid's middle row, against an exact solution if there is one.
#pragma once

#include <optional>

#include "compute/data/snapshot.h"
#include "compute/formula/formula.h"
#include "compute/numerics/domain.h"

namespace warpglass {

/// A scene's `exact` formula.
class ExactSolution {
 public:
  /// Throws InputError.
  ExactSolution(const FormulaText& formula, const Definitions& definitions);

  /// The exact values along the middle row. The result is empty if there is no formula.
  [[nodiscard]] std::vector<double> middle_row(const Domain& domain, double time) const;

 private:
  std::optional<Formula> formula_;
};

/// A table of lines that so far has only its column of x.
Table profile_table(const Domain& domain, const Quantity& quantity, const std::string& length_unit = {});

/// Adds a computed column to `table`, and the exact one if there is one. With `reports_error`, their mean
/// difference becomes the scalar `profile_error`.
void compare_with_exact(Snapshot& snapshot, Table& table, Column computed, std::vector<double> exact,
                        bool reports_error);

}  // namespace warpglass
