#include "compute/minimise/simplex.h"

#include <algorithm>

namespace warpglass {
namespace {

constexpr double finished_size = 1e-9;  // As a share of the bounds' width.
constexpr int most_moves = 5000;
constexpr int most_restarts = 3;

/// from + share·(to − from)
Coordinates towards(const Coordinates& from, const Coordinates& to, double share) {
  Coordinates result{};
  for (int axis = 0; axis < most_dimensions; ++axis)
    result[axis] = from[axis] + share * (to[axis] - from[axis]);
  return result;
}

}  // namespace

Simplex::Simplex(const Problem& problem, const Coordinates& start, const Coordinates& steps, Range range)
    : problem_(&problem), range_(range) {
  spread(start, steps);
}

void Simplex::spread(const Coordinates& start, const Coordinates& steps) {
  vertices_[0] = evaluate(start);
  for (int axis = 0; axis < problem_->dimension(); ++axis) {
    Coordinates corner = start;
    const bool no_room =
        range_ == Range::confined && corner[axis] + steps[axis] > problem_->bounds[axis].high;
    corner[axis] += no_room ? -steps[axis] : steps[axis];
    vertices_[axis + 1] = evaluate(corner);
  }
  sort();
  moves_ = 0;
}

Sample Simplex::evaluate(const Coordinates& point) {
  ++evaluations_;
  if (range_ == Range::free) return problem_->sample(point);
  // Outside, the ground keeps the value of the nearest point inside and rises away from it. Moving the
  // vertex itself would flatten the simplex against the bound for good.
  const Sample inside = problem_->sample(problem_->clamped(point));
  return {point, inside.value + std::abs(inside.value) * problem_->distance(point, inside.point)};
}

void Simplex::sort() {
  std::ranges::stable_sort(std::span(vertices_).first(vertices().size()), {}, &Sample::value);
}

void Simplex::tumble() {
  const int last = problem_->dimension();
  Sample& worst = vertices_[last];
  Coordinates centre = vertices_[0].point;
  for (int i = 1; i < last; ++i) centre = towards(centre, vertices_[i].point, 1.0 / (i + 1));

  const Sample reflected = evaluate(towards(centre, worst.point, -1));
  if (reflected.value < vertices_[0].value) {
    const Sample expanded = evaluate(towards(centre, worst.point, -2));
    worst = expanded.value < reflected.value ? expanded : reflected;
    return;
  }
  if (reflected.value < worst.value) worst = reflected;
  if (reflected.value < vertices_[last - 1].value) return;

  const Sample contracted = evaluate(towards(centre, worst.point, 0.5));
  if (contracted.value < worst.value) {
    worst = contracted;
    return;
  }
  for (int i = 1; i <= last; ++i)
    vertices_[i] = evaluate(towards(vertices_[0].point, vertices_[i].point, 0.5));
}

void Simplex::move() {
  if (finished_) return;
  tumble();
  sort();
  const Coordinates lowest = vertices_[0].point;
  const Coordinates inside = problem_->clamped(lowest);
  const bool small = std::ranges::all_of(
      vertices(), [&](const Sample& each) { return problem_->distance(each.point, lowest) < finished_size; });
  if (++moves_ < most_moves && !small && problem_->distance(lowest, inside) < 1) return;

  // A simplex can stall on the crease that a bound makes, and a fresh one gets further.
  Coordinates steps{};
  bool on_bound = false;
  for (int axis = 0; axis < problem_->dimension(); ++axis) {
    steps[axis] = problem_->bounds[axis].width() / 100;
    on_bound = on_bound || std::abs(problem_->bounds[axis].share_of(inside[axis]) - 0.5) > 0.5 - 1e-6;
  }
  finished_ = !on_bound || restarts_++ == most_restarts;
  if (finished_) return;
  range_ = Range::confined;
  spread(inside, steps);
}

}  // namespace warpglass
