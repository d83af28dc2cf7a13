// The formulas that users type, such as sin(x) * cos(y). Evaluator runs them on the CPU, and c_text.h turns
// them into kernel source.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compute/formula/lookup.h"
#include "compute/formula/operations.h"

namespace warpglass {

enum class Syntax : std::uint8_t {
  expression,
  /// It may also be an equation, or inequalities that describe a solid. The result is then a function that
  /// is 0 where the equation holds, or negative within the solid.
  equation
};

/// A parsed formula: a list of nodes in which operands come before their users, and the last is the
/// result. Equal sub-expressions are one node.
class Formula {
 public:
  struct Node {
    Operation operation = Operation::number;
    std::array<int, 3> operands{};
    int index = 0;            ///< The number of its variable, constant or file.
    double value = 0;         ///< The value, if it is a number or a constant.
    unsigned depends_on = 0;  ///< One bit for each variable that it depends on.
  };

  /// Throws InputError with the cause and the column.
  Formula(std::string_view text, std::span<const std::string> variables, const Definitions& definitions,
          Syntax syntax = Syntax::expression);

  [[nodiscard]] std::span<const Node> nodes() const { return nodes_; }
  /// There is one for each of the scene's files. Those that the formula does not use are empty.
  [[nodiscard]] std::span<const Lookup> lookups() const { return lookups_; }
  [[nodiscard]] bool depends_on(int variable) const {
    return (nodes_.back().depends_on >> variable & 1U) != 0;
  }
  [[nodiscard]] bool uses_grids() const;

  /// Calls `visitor` with a function of three T that does the node's operation.
  template <class T, class Visitor>
  void visit(const Node& node, const Visitor& visitor) const {
    if (!reads_file(node.operation)) return visit_operation<T>(node.operation, visitor);
    visitor([&](T a, T b, T) { return static_cast<T>(look_up(node, a, b)); });
  }

  /// Returns a formula that is made of other nodes, but reads the same files.
  [[nodiscard]] Formula with_nodes(std::vector<Node> nodes) const;

  /// Returns the same function, with variable i renumbered as `numbers[i]`. Later variables keep their
  /// numbers.
  [[nodiscard]] Formula renumbered(std::span<const int> numbers) const;

  /// The value at one point. For many, use an Evaluator.
  [[nodiscard]] double operator()(std::span<const double> variables) const;

 private:
  [[nodiscard]] double look_up(const Node& node, double a, double b) const;

  std::vector<Node> nodes_;
  std::vector<Lookup> lookups_;
};

/// The value of a formula that has no variables.
double evaluate_constant(std::string_view text, const Definitions& definitions);

/// Throws InputError unless every name is usable, and every sub-formula is well formed, even one that
/// nothing uses yet. `own_variables` are those that the scene has named itself.
void check_definitions(const Definitions& definitions, const std::vector<std::string>& own_variables = {});
/// Throws InputError unless a new grid or series may have this name.
void check_file_name(const std::string& name, const Definitions& definitions);
/// Throws InputError unless the formula is well formed. It may use any variable that some simulation has.
void check_formula(std::string_view text, const Definitions& definitions,
                   std::vector<std::string> own_variables, Syntax syntax = Syntax::expression);

}  // namespace warpglass
