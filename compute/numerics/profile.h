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

  /// Empty if there is no formula.
  [[nodiscard]] std::vector<double> middle_row(const Domain& domain, double time) const;

 private:
  std::optional<Formula> formula_;
};

/// With its column of x.
Table profile_table(const Domain& domain, const Quantity& quantity, const std::string& length_unit = {});

/// Adds a computed column and its exact twin, if there is one, with their mean difference as `profile_error`.
void compare_with_exact(Snapshot& snapshot, Table& table, Column computed, std::vector<double> exact,
                        bool is_main);

}  // namespace warpglass
