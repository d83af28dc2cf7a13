// One simplex that advances a move at a time, so that each move can be named and drawn.
#pragma once

#include "compute/simulations/minimise/simplex/simplex_batch.h"

namespace warpglass::minimise {

class SimplexTrace {
 public:
  enum class Kind : std::uint8_t { start, reflect, expand, contract, shrink, return_inside };

  struct Move {
    Kind kind = Kind::start;
    std::vector<Sample> before;  ///< The vertices, lowest first. Empty at a start.
    std::vector<Sample> tried;   ///< The trial points on the line through the worst vertex, in order.
    std::vector<Sample> after;
  };

  SimplexTrace(const Problem& problem, const Coordinates& start, double step);

  void move(const Problem& problem);

  [[nodiscard]] bool finished() const { return simplex_.stage == SIMPLEX_FINISHED; }
  [[nodiscard]] double fraction_done() const;
  [[nodiscard]] int evaluations() const { return evaluations_; }
  [[nodiscard]] std::span<const Move> moves() const { return moves_; }

 private:
  SimplexConfig config_;
  Simplex simplex_;
  std::vector<Move> moves_;
  int evaluations_ = 0;
};

std::string name_of(SimplexTrace::Kind kind);
/// A sentence that tells the user why the simplex made that move.
std::string reason_for(const SimplexTrace::Move& move);

}  // namespace warpglass::minimise
