#pragma once

#include <cstdint>
#include <map>
#include <tuple>

#include "compute/formula/formula.h"

namespace warpglass {

/// Collects a formula's nodes as the parser finds them, and simplifies on the way. Nodes are known by index.
class FormulaGraph {
 public:
  int number(double value);
  int constant(int index, double value);
  int variable(int index);
  int apply(Operation operation, int a, int b = 0, int c = 0);
  /// An operation that reads the scene's file number `file`.
  int look_up(Operation operation, int file, int a, int b = 0);
  /// Copies a node whose operands are nodes of this graph, as it is.
  int intern(const Formula::Node& node);

  [[nodiscard]] const Formula::Node& operator[](int index) const { return nodes_[index]; }

  /// The nodes that `result` needs, ending with itself.
  [[nodiscard]] std::vector<Formula::Node> nodes_for(int result) const;

 private:
  int uninterpolated(int index);
  int whole_power(int base, int exponent);

  std::vector<Formula::Node> nodes_;
  std::map<std::tuple<Operation, std::array<int, 3>, int, std::uint64_t>, int> known_;
};

}  // namespace warpglass
