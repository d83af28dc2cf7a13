#include "compute/simulations/minimise/simplex/walk.h"

#include "compute/simulations/minimise/simplex/crowd.h"

namespace warpglass::minimise {

Walk::Walk(const Problem& problem, const Coordinates& start, double step)
    : arena_(arena_of(problem, {step, step, step, step, step}, 1e-7)),
      simplex_(seeker_at(start, arena_, problem.dimension(), false).simplex) {
  for (int axis = 0; axis < problem.dimension(); ++axis)
    arena_.tolerance[axis] = std::min(arena_.tolerance[axis], 1e-6 * arena_.step[axis]);
  move(problem);
}

void Walk::move(const Problem& problem) {
  if (finished()) return;
  const int dimension = std::clamp(problem.dimension(), 1, max_dimensions);
  const bool is_start = simplex_.stage == TRY_VERTEX;
  Move made{is_start ? (moves_.empty() ? Kind::start : Kind::return_inside) : Kind::reflect};
  if (!is_start) made.before = vertices_of(simplex_, dimension);
  for (bool is_over = false; !is_over; ++evaluations_) {
    const int stage = simplex_.stage;
    Coordinates wanted{};
    for (int axis = 0; axis < dimension; ++axis) wanted[axis] = wanted_place(&simplex_, &arena_, axis);
    const Sample tried = problem.sample(wanted);
    if (stage == TRY_EXPANSION && tried.value < made.tried.back().value) made.kind = Kind::expand;
    if (stage == TRY_CONTRACTION) made.kind = Kind::contract;
    if (stage == TRY_SHRUNK_VERTEX) made.kind = Kind::shrink;
    if (stage != TRY_VERTEX && stage != TRY_SHRUNK_VERTEX) made.tried.push_back(tried);
    // A return inside replaces the vertices at once, so see how a simplex that may not return would end the
    // move.
    Simplex staying = simplex_;
    staying.returns = MOST_RETURNS;
    take_value(&staying, &arena_, dimension, tried.value);
    made.after = vertices_of(staying, dimension);
    is_over = staying.moves != simplex_.moves;
    take_value(&simplex_, &arena_, dimension, tried.value);
  }
  moves_.push_back(std::move(made));
}

double Walk::fraction_done() const {
  const auto vertices = static_cast<double>(moves_.front().after.size());
  return finished() ? 1
                    : fraction_by_logarithm(static_cast<double>(moves_.size() - 1), 8 * vertices * vertices);
}

std::string name_of(Walk::Kind kind) {
  return std::array{"Start", "Reflect", "Expand", "Contract", "Shrink", "Return inside"}.at(
      static_cast<std::size_t>(kind));
}

std::string reason_for(const Walk::Move& move) {
  switch (move.kind) {
    case Walk::Kind::start: return "the first point, and one more a step along each axis.";
    case Walk::Kind::expand:
      return "the mirror image of the worst vertex was the best yet, and twice as far is better still.";
    case Walk::Kind::contract:
      return "the mirror image would still be the worst vertex, so it goes halfway to the centre.";
    case Walk::Kind::shrink:
      return "nothing on the line was better, so every vertex goes halfway to the best.";
    case Walk::Kind::return_inside:
      return "it ended on or beyond a bound, so a small one starts from the nearest point inside.";
    case Walk::Kind::reflect: break;
  }
  return move.tried.size() > 1
             ? "the worst vertex goes to its mirror image. Twice as far was tried, and is higher."
             : "the worst vertex goes to its mirror image, through the centre of the others.";
}

}  // namespace warpglass::minimise
