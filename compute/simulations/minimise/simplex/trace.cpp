// Names each of Nelder and Mead's moves by watching which stages the simplex goes through.
#include "compute/simulations/minimise/simplex/trace.h"

#include "compute/simulations/minimise/simplex/multi_start.h"

namespace warpglass::minimise {

SimplexTrace::SimplexTrace(const Problem& problem, const Coordinates& start, double step)
    : config_(simplex_config(problem, {step, step, step, step, step}, 1e-7)),
      simplex_(state_at(start, config_, problem.dimension(), false).simplex) {
  for (int axis = 0; axis < problem.dimension(); ++axis)
    config_.tolerance[axis] = std::min(config_.tolerance[axis], 1e-6 * config_.step[axis]);
  move(problem);
}

void SimplexTrace::move(const Problem& problem) {
  if (finished()) return;
  const int dimension = std::clamp(problem.dimension(), 1, max_dimensions);
  const bool is_start = simplex_.stage == TRY_VERTEX;
  Move record{is_start ? (moves_.empty() ? Kind::start : Kind::return_inside) : Kind::reflect};
  if (!is_start) record.before = vertices_of(simplex_, dimension);
  for (bool is_over = false; !is_over; ++evaluations_) {
    const int stage = simplex_.stage;
    Coordinates wanted{};
    for (int axis = 0; axis < dimension; ++axis) wanted[axis] = trial_position(&simplex_, &config_, axis);
    const Sample tried = problem.sample(wanted);
    if (stage == TRY_EXPANSION && tried.value < record.tried.back().value) record.kind = Kind::expand;
    if (stage == TRY_CONTRACTION) record.kind = Kind::contract;
    if (stage == TRY_SHRUNK_VERTEX) record.kind = Kind::shrink;
    if (stage != TRY_VERTEX && stage != TRY_SHRUNK_VERTEX) record.tried.push_back(tried);
    // Re-entering the bounds replaces the vertices at once. To record how this move ended, advance a copy
    // that may not re-enter.
    Simplex copy = simplex_;
    copy.reentries = MAX_REENTRIES;
    tell_value(&copy, &config_, dimension, tried.value);
    record.after = vertices_of(copy, dimension);
    is_over = copy.moves != simplex_.moves;
    tell_value(&simplex_, &config_, dimension, tried.value);
  }
  moves_.push_back(std::move(record));
}

double SimplexTrace::fraction_done() const {
  const auto vertices = static_cast<double>(moves_.front().after.size());
  return finished() ? 1
                    : fraction_by_logarithm(static_cast<double>(moves_.size() - 1), 8 * vertices * vertices);
}

std::string name_of(SimplexTrace::Kind kind) {
  return std::array{"Start", "Reflect", "Expand", "Contract", "Shrink", "Return inside"}.at(
      static_cast<std::size_t>(kind));
}

std::string reason_for(const SimplexTrace::Move& move) {
  switch (move.kind) {
    case SimplexTrace::Kind::start: return "the first point, and one more a step along each axis.";
    case SimplexTrace::Kind::expand:
      return "the mirror image of the worst vertex was the best yet, and twice as far is better still.";
    case SimplexTrace::Kind::contract:
      return "the mirror image would still be the worst vertex, so it goes halfway to the centre.";
    case SimplexTrace::Kind::shrink:
      return "nothing on the line was better, so every vertex goes halfway to the best.";
    case SimplexTrace::Kind::return_inside:
      return "it ended on or beyond a bound, so a small one starts from the nearest point inside.";
    case SimplexTrace::Kind::reflect: break;
  }
  return move.tried.size() > 1
             ? "the worst vertex goes to its mirror image. Twice as far was tried, and is higher."
             : "the worst vertex goes to its mirror image, through the centre of the others.";
}

}  // namespace warpglass::minimise
