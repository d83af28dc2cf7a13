// Adaptive Simpson quadrature, with which every forcing delivers the exact integral of its formula.
#include "compute/simulations/fluids/shallow_water/forcing/forcing.h"

#include <algorithm>
#include <cmath>

namespace warpglass::shallow_water {
namespace {

using Vector = std::vector<double>;

class Quadrature {
 public:
  explicit Quadrature(const std::function<Vector(double)>& function) : function_(&function) {}

  void add(Interval piece) {
    // This is enough to close in on a few jumps, and still ends for a formula that is all noise.
    constexpr int max_halvings = 100;
    halvings_left_ = max_halvings;
    // Sample just inside the ends, since a jump often lies exactly on one.
    add(piece, (*function_)(piece.at(1e-9)), (*function_)(piece.at(0.5)), (*function_)(piece.at(1 - 1e-9)),
        0);
  }

  Vector integral;

 private:
  void add(Interval piece, const Vector& low, const Vector& middle, const Vector& high, int depth) {
    constexpr int max_recursion = 22;
    const Vector left = (*function_)(piece.at(0.25));
    const Vector right = (*function_)(piece.at(0.75));
    const auto fine = [&](std::size_t i) {
      return (low[i] + 4 * left[i] + 2 * middle[i] + 4 * right[i] + high[i]) / 12;
    };
    double error = 0;
    double size = 0;
    for (std::size_t i = 0; i < middle.size(); ++i) {
      error += std::abs(fine(i) - (low[i] + 4 * middle[i] + high[i]) / 6);
      size += std::abs(fine(i));
    }
    if (std::ldexp(error, -depth) > 1e-8 * size && depth < max_recursion && --halvings_left_ >= 0) {
      add({piece.low, piece.at(0.5)}, low, left, middle, depth + 1);
      add({piece.at(0.5), piece.high}, middle, right, high, depth + 1);
      return;
    }
    integral.resize(middle.size());
    for (std::size_t i = 0; i < middle.size(); ++i) integral[i] += piece.width() * fine(i);
  }

  const std::function<Vector(double)>* function_;
  int halvings_left_ = 0;
};

}  // namespace

Vector mean_over(Interval span, const std::function<Vector(double)>& function,
                 std::span<const Formula> formulas, int pieces) {
  if (span.empty()) return function(span.low);
  Vector cuts{span.high};
  for (int i = 0; i < pieces; ++i) cuts.push_back(span.at(1.0 * i / pieces));
  for (const Formula& formula : formulas) {
    for (const Lookup& lookup : formula.lookups()) {
      if (lookup.is_empty()) continue;
      const Vector& times = lookup.samples().times;
      cuts.insert(cuts.end(), std::ranges::upper_bound(times, span.low),
                  std::ranges::lower_bound(times, span.high));
    }
  }
  std::ranges::sort(cuts);
  Quadrature quadrature(function);
  for (std::size_t i = 1; i < cuts.size(); ++i) {
    if (cuts[i] > cuts[i - 1]) quadrature.add({cuts[i - 1], cuts[i]});
  }
  for (double& value : quadrature.integral) value /= span.width();
  return quadrature.integral;
}

Vector means_of(std::span<const Formula> formulas, Interval times) {
  Vector means;
  for (const Formula& formula : formulas) {
    const auto at_time = [&](double time) { return Vector{formula(std::array{0.0, 0.0, time, 0.0})}; };
    means.push_back(
        mean_over(formula.depends_on(variable_t) ? times : Interval{}, at_time, std::span(&formula, 1))
            .front());
  }
  return means;
}

double filling_rate(const Ground& ground, double depth_per_second, double gravity) {
  // Solves rate = √(gh)/dx, where h = depth_per_second/rate is the depth that one step adds.
  return std::cbrt(gravity * depth_per_second / std::pow(ground.min_spacing(), 2));
}

}  // namespace warpglass::shallow_water
