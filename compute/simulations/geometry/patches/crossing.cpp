// Newton's method on three of the four parameters, and Kantorovich's test of its result.
#include "compute/simulations/geometry/patches/crossing.h"

#include <algorithm>
#include <cmath>

namespace warpglass::patches {
namespace {

double triple_product(Point3 a, Point3 b, Point3 c) { return dot(a, cross(b, c)); }

/// A bound on |rows · P''(d, d)| over the whole patch, where d moves u by up to `du` and v by up to `dv`.
/// Each second derivative lies in the convex hull of the net's second differences.
double curvature_bound(const BezierPatch& patch, const std::array<Point3, 4>& rows, double du, double dv) {
  double uu = 0;
  double uv = 0;
  double vv = 0;
  const auto widen = [&rows](double& bound, Point3 difference) {
    for (const Point3 row : rows) bound = std::max(bound, std::abs(dot(row, difference)));
  };
  for (std::size_t j = 0; j < 4; ++j) {
    for (std::size_t i = 0; i < 2; ++i) {
      widen(uu, patch.control(i, j) - 2 * patch.control(i + 1, j) + patch.control(i + 2, j));
      widen(vv, patch.control(j, i) - 2 * patch.control(j, i + 1) + patch.control(j, i + 2));
    }
    for (std::size_t i = 0; i < 3 && j < 3; ++i)
      widen(uv, patch.control(i + 1, j + 1) - patch.control(i, j + 1) - patch.control(i + 1, j) +
                    patch.control(i, j));
  }
  return 6 * uu * du * du + 18 * uv * du * dv + 6 * vv * dv * dv;
}

}  // namespace

std::size_t Parameters::largest() const {
  return std::ranges::max_element(values, {}, [](double value) { return std::abs(value); }) - values.begin();
}

CrossingEquations::CrossingEquations(const Problem& problem)
    : patches_{problem.scaled.front(), problem.scaled.back()},
      is_self_(problem.is_self()),
      // Files often round to nine digits. Far from the origin, even doubles are less precise than that.
      uncertainty_(5e-9 + 1e-15 * length(problem.centre) / problem.radius) {}

Parameters CrossingEquations::Linearised::null_vector() const {
  const auto& [a, b, c, d] = columns;
  return {
      {triple_product(b, c, d), -triple_product(a, c, d), triple_product(a, b, d), -triple_product(a, b, c)}};
}

std::array<Point3, 4> CrossingEquations::Linearised::inverse_without(std::size_t held) const {
  const std::size_t i = (held + 1) % 4;
  const std::size_t j = (held + 2) % 4;
  const std::size_t k = (held + 3) % 4;
  const double scale = 1 / triple_product(columns[i], columns[j], columns[k]);
  std::array<Point3, 4> rows;
  rows[i] = scale * cross(columns[j], columns[k]);
  rows[j] = scale * cross(columns[k], columns[i]);
  rows[k] = scale * cross(columns[i], columns[j]);
  return rows;
}

CrossingEquations::Linearised CrossingEquations::linearise(Parameters at) const {
  const BezierPatch::Sample p = patches_[0].at(at[0], at[1]);
  const BezierPatch::Sample q = patches_[1].at(at[2], at[3]);
  return {p.point, p.point - q.point, {p.du, p.dv, -1 * q.du, -1 * q.dv}};
}

std::optional<Crossing> CrossingEquations::solve(Parameters guess, std::optional<std::size_t> held) const {
  constexpr double converged = 1e-9;
  double last_step = 1;
  for (int iteration = 0; iteration < 8; ++iteration) {
    const Linearised local = linearise(guess);
    const Parameters along = local.null_vector();
    if (!held) held = along.largest();
    const std::array<Point3, 4> inverse = local.inverse_without(*held);
    Parameters step;
    for (std::size_t i = 0; i < 4; ++i) step[i] = -dot(inverse[i], local.gap);
    // Near a regular solution each step is far shorter than the last. This also catches a singular Jacobian.
    if (!(length(step) < 0.5 * last_step)) return std::nullopt;
    last_step = length(step);
    guess = guess + step;
    if (last_step > converged) continue;
    const Parameters tangent = 1 / length(along) * along;
    return Crossing{guess, tangent, local.point + step[0] * local.columns[0] + step[1] * local.columns[1],
                    tangent[0] * local.columns[0] + tangent[1] * local.columns[1]};
  }
  return std::nullopt;
}

bool CrossingEquations::proves(const Crossing& crossing) const {
  const Linearised local = linearise(crossing.at);
  // Each parameter is measured by the distance that it moves its point, so a small patch is no harder.
  Parameters speeds;
  Parameters along;
  for (std::size_t i = 0; i < 4; ++i) {
    speeds[i] = length(local.columns[i]);
    along[i] = speeds[i] * crossing.tangent[i];
  }
  std::array<Point3, 4> inverse = local.inverse_without(along.largest());
  double first_step = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    inverse[i] = speeds[i] * inverse[i];
    const double bound = length(inverse[i]) * (length(local.gap) + uncertainty_);
    if (!std::isfinite(bound)) return false;
    first_step = std::max(first_step, bound);
  }
  // If the test at the end passes, the true crossing is within twice the first step.
  Parameters reach;
  for (std::size_t i = 0; i < 4; ++i) {
    reach[i] = 2 * first_step / speeds[i];
    if (!(std::min(crossing.at[i], 1 - crossing.at[i]) > reach[i])) return false;
  }
  // Every point of a patch meets itself, which is no intersection.
  if (is_self_ && std::abs(crossing.at[0] - crossing.at[2]) <= reach[0] + reach[2] &&
      std::abs(crossing.at[1] - crossing.at[3]) <= reach[1] + reach[3])
    return false;
  const double lipschitz = curvature_bound(patches_[0], inverse, 1 / speeds[0], 1 / speeds[1]) +
                           curvature_bound(patches_[1], inverse, 1 / speeds[2], 1 / speeds[3]);
  return lipschitz * first_step < 0.5;
}

}  // namespace warpglass::patches
