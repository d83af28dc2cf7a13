// Simplifies a formula as it is built: it folds constants, merges common subexpressions, and turns small
// whole powers into products.
#include "compute/formula/graph.h"

#include <bit>

#include "compute/base/error.h"
#include "compute/base/format.h"

namespace warpglass {

int FormulaGraph::number(double value) { return intern({.operation = Operation::number, .value = value}); }

int FormulaGraph::constant(int index, double value) {
  return intern({.operation = Operation::constant, .index = index, .value = value});
}

int FormulaGraph::variable(int index) {
  return intern({.operation = Operation::variable, .index = index, .depends_on = 1U << index});
}

int FormulaGraph::look_up(Operation operation, int file, int a, int b) {
  const unsigned depends_on =
      nodes_[a].depends_on | (operand_count(operation) > 1 ? nodes_[b].depends_on : 0);
  return intern({.operation = operation, .operands = {a, b}, .index = file, .depends_on = depends_on});
}

/// A grid that is tested for equality holds classes, such as kinds of land. Interpolating between two classes
/// would be meaningless, so this reads the nearest cell.
int FormulaGraph::uninterpolated(int index) {
  Formula::Node node = nodes_[index];
  if (node.operation == Operation::grid) node.operation = Operation::nearest_of_grid;
  return intern(node);
}

int FormulaGraph::apply(Operation operation, int a, int b, int c) {
  if (operation == Operation::equal || operation == Operation::not_equal) {
    a = uninterpolated(a);
    b = uninterpolated(b);
  }
  Formula::Node node{.operation = operation, .operands = {a, b, c}};
  bool all_numbers = true;
  for (const int operand : std::span(node.operands).first(operand_count(operation))) {
    node.depends_on |= nodes_[operand].depends_on;
    all_numbers = all_numbers && nodes_[operand].operation == Operation::number;
  }
  if (all_numbers) {
    double folded = 0;
    visit_operation<double>(
        operation, [&](auto work) { folded = work(nodes_[a].value, nodes_[b].value, nodes_[c].value); });
    return number(folded);
  }
  if (operation == Operation::pow && nodes_[b].operation == Operation::number) {
    const double exponent = nodes_[b].value;
    if (exponent == 0.5) return apply(Operation::sqrt, a);
    if (exponent == std::floor(exponent) && std::abs(exponent) <= 16)
      return whole_power(a, static_cast<int>(exponent));
  }
  return intern(node);
}

/// Uses repeated squaring, which is far cheaper than pow.
int FormulaGraph::whole_power(int base, int exponent) {
  if (exponent < 0) return apply(Operation::divide, number(1), whole_power(base, -exponent));
  if (exponent <= 1) return exponent == 1 ? base : number(1);
  const int half = whole_power(base, exponent / 2);
  const int square = apply(Operation::multiply, half, half);
  return exponent % 2 == 0 ? square : apply(Operation::multiply, square, base);
}

int FormulaGraph::intern(const Formula::Node& node) {
  constexpr std::size_t max_nodes = 20'000;
  const auto [entry, added] = known_.try_emplace(
      {node.operation, node.operands, node.index, std::bit_cast<std::uint64_t>(node.value)},
      static_cast<int>(nodes_.size()));
  if (added) nodes_.push_back(node);
  if (nodes_.size() > max_nodes) throw InputError(formatted("the formula has over {} operations", max_nodes));
  return entry->second;
}

int FormulaGraph::level_function(int index) {
  const Formula::Node root = nodes_[index];
  if (root.operation == Operation::equal || root.operation == Operation::not_equal)
    return apply(Operation::subtract, root.operands[0], root.operands[1]);
  // It holds the function for each node that describes a solid.
  std::map<int, int> levels;
  for (int i = 0; i <= index; ++i) {
    const Operation operation = nodes_[i].operation;
    const auto [a, b, c] = nodes_[i].operands;
    if (operation == Operation::less || operation == Operation::less_equal)
      levels[i] = apply(Operation::subtract, a, b);
    if (operation == Operation::logical_not && levels.contains(a))
      levels[i] = apply(Operation::negate, levels[a]);
    if ((operation == Operation::logical_and || operation == Operation::logical_or) && levels.contains(a) &&
        levels.contains(b))
      levels[i] =
          apply(operation == Operation::logical_and ? Operation::max : Operation::min, levels[a], levels[b]);
  }
  if (levels.contains(index)) return levels[index];
  if (root.operation == Operation::logical_and || root.operation == Operation::logical_or)
    throw InputError(std::string("only inequalities can be joined by && and ||; ") + one_equation_only);
  return index;
}

std::vector<Formula::Node> FormulaGraph::nodes_for(int result) const {
  std::vector<bool> needed(result + 1);
  needed[result] = true;
  for (int i = result; i >= 0; --i) {
    for (int k = 0; needed[i] && k < operand_count(nodes_[i].operation); ++k)
      needed[nodes_[i].operands[k]] = true;
  }
  std::vector<int> new_index(result + 1);
  std::vector<Formula::Node> kept;
  for (int i = 0; i <= result; ++i) {
    if (!needed[i]) continue;
    new_index[i] = static_cast<int>(kept.size());
    for (int& operand : kept.emplace_back(nodes_[i]).operands) operand = new_index[operand];
  }
  return kept;
}

}  // namespace warpglass
