#pragma once

#include "compute/simulations/minimise/simplex/swarm.h"

namespace warpglass::minimise {

/// One simplex, a move at a time, with a record of each.
class Walk {
 public:
  enum class Kind : std::uint8_t { start, reflect, expand, contract, shrink, return_inside };

  struct Move {
    Kind kind = Kind::start;
    std::vector<Sample> before;  ///< The vertices, lowest first. None at a start.
    std::vector<Sample> tried;   ///< The points on the line through the worst vertex, in turn.
    std::vector<Sample> after;
  };

  Walk(const Problem& problem, const Coordinates& start, double step);

  void move(const Problem& problem);

  [[nodiscard]] bool finished() const { return simplex_.stage == SIMPLEX_FINISHED; }
  [[nodiscard]] double fraction_done() const;
  [[nodiscard]] int evaluations() const { return evaluations_; }
  [[nodiscard]] std::span<const Move> moves() const { return moves_; }

 private:
  Arena arena_;
  Simplex simplex_;
  std::vector<Move> moves_;
  int evaluations_ = 0;
};

std::string name_of(Walk::Kind kind);
/// Why it made that move, in a sentence.
std::string reason_for(const Walk::Move& move);

}  // namespace warpglass::minimise
