// The expression graph that the parser builds.
#pragma once

#include <cstdint>
#include <map>
#include <tuple>

#include "compute/formula/formula.h"

namespace warpglass {

inline constexpr const char* one_equation_only =
    "an equation must stand alone. To show two surfaces, multiply their formulas";

/// Collects a formula's nodes, and simplifies them on the way. Functions take and return nodes by index.
class FormulaGraph {
 public:
  int number(double value);
  int constant(int index, double value);
  int variable(int index);
  int apply(Operation operation, int a, int b = 0, int c = 0);
  /// Adds an operation that reads the scene's file number `file`.
  int look_up(Operation operation, int file, int a, int b = 0);
  /// Adds a node without simplifying it, unless an equal one is there already. Its operands must be nodes of
  /// this graph.
  int intern(const Formula::Node& node);

  /// Turns a comparison into the difference of its sides, and joined inequalities into a function that is
  /// negative where they hold. Any other node is returned as it is. Throws InputError.
  int level_function(int index);

  [[nodiscard]] const Formula::Node& operator[](int index) const { return nodes_[index]; }

  /// Returns only the nodes that `result` needs, ending with `result` itself.
  [[nodiscard]] std::vector<Formula::Node> nodes_for(int result) const;

 private:
  int uninterpolated(int index);
  int whole_power(int base, int exponent);

  std::vector<Formula::Node> nodes_;
  std::map<std::tuple<Operation, std::array<int, 3>, int, std::uint64_t>, int> known_;
};

}  // namespace warpglass
