#include "compute/formula/formula.h"

#include <algorithm>

#include "compute/core/error.h"
#include "compute/formula/parser.h"

namespace warpglass {

bool Definitions::defines(std::string_view name) const {
  return std::ranges::count(constants, name, &Constant::name) > 0 ||
         std::ranges::count(formulas, name, &SubFormula::name) > 0;
}

Formula::Formula(std::string_view text, std::span<const std::string> variables,
                 const Definitions& definitions)
    : nodes_(parse_formula(text, variables, definitions)) {}

double Formula::operator()(std::span<const double> variables) const {
  thread_local std::vector<double> values;
  values.resize(nodes_.size());
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    const Node& node = nodes_[i];
    values[i] = node.operation == Operation::variable ? variables[node.index] : node.value;
    visit_operation<double>(node.operation, [&](auto apply) {
      values[i] = apply(values[node.operands[0]], values[node.operands[1]], values[node.operands[2]]);
    });
  }
  return values.back();
}

double evaluate_constant(std::string_view text, const Definitions& definitions) {
  return Formula(text, {}, definitions)({});
}

void check_definitions(const Definitions& definitions) {
  for (const Constant& constant : definitions.constants) {
    blaming("constants." + constant.name, [&] { check_formula_name(constant.name); });
  }
  std::vector<std::string> any_variable{"x", "y", "z", "v", "w", "t", "bed"};
  std::erase_if(any_variable, [&](const std::string& name) { return definitions.defines(name); });
  for (const SubFormula& formula : definitions.formulas) {
    blaming("formulas." + formula.name, [&] {
      check_formula_name(formula.name);
      if (std::ranges::count(definitions.constants, formula.name, &Constant::name) > 0) {
        throw InputError("a constant has the same name");
      }
      parse_formula(formula.name, any_variable, definitions);
    });
  }
}

}  // namespace warpglass
