// Separates each node in turn, from its operands' terms, by the rules for sums, products and ?: choices.
#include "compute/formula/separation.h"

#include "compute/formula/graph.h"

namespace warpglass {
namespace {

constexpr std::size_t max_terms = 8;

/// A product of two nodes of the graph.
struct Term {
  int of_space;
  int of_time;
};
/// A sum of terms, or nothing if the node cannot be separated.
using Terms = std::optional<std::vector<Term>>;

class Separator {
 public:
  Separator(const Formula& formula, int time) : time_bit_(1U << time) {
    // The nodes are distinct and in order, so each keeps its number.
    for (const Formula::Node& node : formula.nodes()) graph_.intern(node);
    zero_ = graph_.number(0);
    one_ = graph_.number(1);
    for (int index = 0; index < std::ssize(formula.nodes()); ++index) {
      Terms terms = terms_of(index);
      terms_.push_back(terms && terms->size() <= max_terms ? std::move(terms) : std::nullopt);
    }
  }

  [[nodiscard]] const Terms& result() const { return terms_.back(); }
  [[nodiscard]] const FormulaGraph& graph() const { return graph_; }

 private:
  [[nodiscard]] bool uses_time(int node) const { return (graph_[node].depends_on & time_bit_) != 0; }
  [[nodiscard]] bool uses_space(int node) const { return (graph_[node].depends_on & ~time_bit_) != 0; }

  Terms terms_of(int index) {
    if (index == zero_) return std::vector<Term>{};
    if (!uses_space(index)) return std::vector{Term{one_, index}};
    if (!uses_time(index)) return std::vector{Term{index, one_}};
    const auto [a, b, c] = graph_[index].operands;
    switch (graph_[index].operation) {
      case Operation::add: return sum(terms_[a], terms_[b]);
      case Operation::subtract: return sum(terms_[a], negated(terms_[b]));
      case Operation::negate: return negated(terms_[a]);
      case Operation::multiply: return product(Operation::multiply, terms_[a], terms_[b]);
      case Operation::divide:
        return is_single(b) ? product(Operation::divide, terms_[a], terms_[b]) : std::nullopt;
      case Operation::logical_and:
        return is_single(a) && is_single(b) ? product(Operation::logical_and, terms_[a], terms_[b])
                                            : std::nullopt;
      case Operation::select: return choice(a, terms_[b], terms_[c]);
      default: return std::nullopt;
    }
  }

  [[nodiscard]] bool is_single(int node) const {
    return terms_[node].value_or(std::vector<Term>{}).size() == 1;
  }

  static Terms sum(Terms a, const Terms& b) {
    if (!a || !b) return std::nullopt;
    a->insert(a->end(), b->begin(), b->end());
    return a;
  }

  Terms negated(Terms terms) {
    if (!terms) return terms;
    for (Term& term : *terms) term.of_time = graph_.apply(Operation::negate, term.of_time);
    return terms;
  }

  Terms product(Operation operation, const Terms& a, const Terms& b) {
    if (!a || !b) return std::nullopt;
    std::vector<Term> terms;
    for (const Term left : *a) {
      for (const Term right : *b)
        terms.push_back({graph_.apply(operation, left.of_space, right.of_space),
                         graph_.apply(operation, left.of_time, right.of_time)});
    }
    return terms;
  }

  /// Returns terms that are zero except where both parts of the condition hold.
  Terms masked(Term condition, Terms terms) {
    if (!terms) return terms;
    for (Term& term : *terms) {
      term = {graph_.apply(Operation::select, condition.of_space, term.of_space, zero_),
              graph_.apply(Operation::select, condition.of_time, term.of_time, zero_)};
    }
    return terms;
  }

  Terms choice(int condition, const Terms& if_true, const Terms& if_false) {
    if (!is_single(condition)) return std::nullopt;
    const Term test = terms_[condition].value_or(std::vector<Term>{}).at(0);
    Terms terms = masked(test, if_true);
    // The condition fails wherever its part in space does, and elsewhere whenever its part in time does.
    if (uses_space(condition))
      terms = sum(terms, masked({graph_.apply(Operation::logical_not, test.of_space), one_}, if_false));
    if (uses_time(condition))
      terms =
          sum(terms, masked({test.of_space, graph_.apply(Operation::logical_not, test.of_time)}, if_false));
    return terms;
  }

  unsigned time_bit_;
  FormulaGraph graph_;
  int zero_ = 0;
  int one_ = 0;
  std::vector<Terms> terms_;  ///< The terms of each of the formula's nodes.
};

}  // namespace

std::optional<std::vector<SeparatedTerm>> separated(const Formula& formula, int time) {
  // Separating adds nodes, and a formula of thousands has no room for them.
  constexpr std::size_t max_nodes = 500;
  if (formula.depends_on(time) && formula.nodes().size() > max_nodes) return std::nullopt;
  const Separator separator(formula, time);
  const Terms& terms = separator.result();
  if (!terms) return std::nullopt;
  std::vector<SeparatedTerm> result;
  for (const Term term : *terms) {
    result.push_back({formula.with_nodes(separator.graph().nodes_for(term.of_space)),
                      formula.with_nodes(separator.graph().nodes_for(term.of_time))});
  }
  return result;
}

}  // namespace warpglass
