// Evaluates a formula at one point, and checks the names and formulas that a scene defines.
#include "compute/formula/formula.h"

#include <algorithm>

#include "compute/base/error.h"
#include "compute/formula/parser.h"

namespace warpglass {

bool Definitions::defines(std::string_view name) const {
  return std::ranges::count(constants, name, &Constant::name) > 0 ||
         std::ranges::count(formulas, name, &SubFormula::name) > 0 ||
         std::ranges::count(files, name, &DataFile::name) > 0;
}

Definitions Definitions::over(Rectangle extent) const {
  Definitions placed = *this;
  if (!placed.region) placed.region = {extent};
  return placed;
}

Formula::Formula(std::string_view text, std::span<const std::string> variables,
                 const Definitions& definitions, Syntax syntax)
    : nodes_(parse_formula(text, variables, definitions, syntax)), lookups_(definitions.files.size()) {
  for (const Node& node : nodes_) {
    if (reads_file(node.operation) && lookups_[node.index].is_empty())
      lookups_[node.index] = Lookup(definitions.files[node.index], definitions);
  }
}

bool Formula::uses_grids() const {
  return std::ranges::any_of(nodes_, [](const Node& node) {
    return reads_file(node.operation) && node.operation != Operation::series;
  });
}

Formula Formula::with_nodes(std::vector<Node> nodes) const {
  Formula result = *this;
  result.nodes_ = std::move(nodes);
  return result;
}

double Formula::look_up(const Node& node, double a, double b) const {
  const Lookup& lookup = lookups_[node.index];
  if (node.operation == Operation::series) return lookup.at_time(a);
  return node.operation == Operation::grid ? lookup.interpolated(a, b) : lookup.nearest(a, b);
}

Formula Formula::renumbered(std::span<const int> numbers) const {
  Formula result = *this;
  for (Node& node : result.nodes_) {
    const bool is_variable = node.operation == Operation::variable;
    if (is_variable && node.index < std::ssize(numbers)) node.index = numbers[node.index];
    node.depends_on = is_variable ? 1U << node.index : 0;
    for (const int operand : std::span(node.operands).first(operand_count(node.operation)))
      node.depends_on |= result.nodes_[operand].depends_on;
  }
  return result;
}

double Formula::operator()(std::span<const double> variables) const {
  thread_local std::vector<double> values;
  values.resize(nodes_.size());
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    const Node& node = nodes_[i];
    values[i] = node.operation == Operation::variable ? variables[node.index] : node.value;
    visit<double>(node, [&](auto apply) {
      values[i] = apply(values[node.operands[0]], values[node.operands[1]], values[node.operands[2]]);
    });
  }
  return values.back();
}

double evaluate_constant(std::string_view text, const Definitions& definitions) {
  return Formula(text, {}, definitions)({});
}

void check_formula(std::string_view text, const Definitions& definitions,
                   std::vector<std::string> own_variables, Syntax syntax) {
  std::vector<std::string> variables = std::move(own_variables);
  variables.insert(variables.end(), {"x", "y", "z", "v", "w", "t", "bed"});
  std::erase_if(variables, [&](const std::string& name) { return definitions.defines(name); });
  parse_formula(text, variables, definitions, syntax);
}

void check_file_name(const std::string& name, const Definitions& definitions) {
  check_formula_name(name);
  if (definitions.defines(name))
    throw InputError("the scene has a constant, a formula or a file of that name");
  if (name == "t" || name == "bed")
    throw InputError("'" + name + "' already has a meaning in formulas; choose another name");
}

void check_definitions(const Definitions& definitions, const std::vector<std::string>& own_variables) {
  for (const Constant& constant : definitions.constants) {
    with_error_key("constants." + constant.name, [&] { check_formula_name(constant.name); });
  }
  for (const SubFormula& formula : definitions.formulas) {
    with_error_key("formulas." + formula.name, [&] {
      check_formula_name(formula.name);
      if (std::ranges::count(definitions.constants, formula.name, &Constant::name) > 0) {
        throw InputError("a constant has the same name");
      }
      check_formula(formula.name, definitions, own_variables);
    });
  }
}

}  // namespace warpglass
