// Evaluates the exact solution along the middle row, and measures the error against it.
#include "compute/numerics/row_profile.h"

namespace warpglass {

ExactSolution::ExactSolution(const FormulaText& formula, const Definitions& definitions) {
  if (formula.text.empty()) return;
  with_error_key(
      "exact", [&] { formula_.emplace(formula.text, std::vector<std::string>{"x", "y", "t"}, definitions); });
}

std::vector<double> ExactSolution::middle_row(const Domain& domain, double time) const {
  if (!formula_) return {};
  std::vector<double> values = domain.centres_x();
  const double y = domain.centres_y()[domain.cells.y / 2];
  for (double& value : values) value = (*formula_)(std::array{value, y, time});
  return values;
}

Table profile_table(const Domain& domain, const Quantity& quantity, const std::string& length_unit) {
  return {quantity, {{{"x", "x", length_unit}, domain.centres_x()}}, Table::Plot::lines};
}

void compare_with_exact(Snapshot& snapshot, Table& table, Column computed, std::vector<double> exact,
                        bool reports_error) {
  const Quantity quantity = computed.quantity;
  if (reports_error && !exact.empty()) {
    double error = 0;
    double count = 0;
    for (std::size_t i = 0; i < exact.size(); ++i) {
      if (std::isnan(computed.values[i])) continue;  // The cell is in an obstacle.
      error += std::abs(computed.values[i] - exact[i]);
      ++count;
    }
    snapshot.scalars.push_back({{"profile_error", "Mean error", quantity.unit}, error / count});
  }
  table.columns.push_back(std::move(computed));
  if (!exact.empty()) table.columns.push_back({{"exact", "Exact", quantity.unit}, std::move(exact), true});
}

}  // namespace warpglass
