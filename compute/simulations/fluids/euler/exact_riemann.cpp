// Finds the star pressure by bisection, and then samples the shock or the rarefaction on each side of it.
#include "compute/simulations/fluids/euler/exact_riemann.h"

#include <algorithm>
#include <cmath>

namespace warpglass::euler {
namespace {

double sound_speed_of(const GasState& state, double gamma) {
  return std::sqrt(gamma * state.pressure / state.density);
}

GasState mirrored(GasState state) {
  state.velocity = -state.velocity;
  return state;
}

}  // namespace

RiemannProblem::RiemannProblem(GasState left, GasState right, double gamma)
    : left_(left), right_(right), gamma_(gamma) {
  // The gap between the two sides' star velocities grows with the star pressure, so bisect for its zero.
  const auto gap = [this](double pressure) {
    return velocity_jump(left_, pressure) + velocity_jump(right_, pressure) + right_.velocity -
           left_.velocity;
  };
  if (gap(0) >= 0) return;
  double high = std::max(left.pressure, right.pressure);
  while (gap(high) < 0) high *= 2;
  for (int halving = 0; halving < 200; ++halving) {
    const double middle = (star_pressure_ + high) / 2;
    (gap(middle) < 0 ? star_pressure_ : high) = middle;
  }
}

/// The change in velocity across the wave that takes `side` to `pressure`. The wave is a shock if the
/// pressure rises, and otherwise a rarefaction.
double RiemannProblem::velocity_jump(const GasState& side, double pressure) const {
  if (pressure > side.pressure) {
    const double mass_flux_squared =
        side.density * ((gamma_ + 1) * pressure + (gamma_ - 1) * side.pressure) / 2;
    return (pressure - side.pressure) / std::sqrt(mass_flux_squared);
  }
  const double sound_speed_ratio = std::pow(pressure / side.pressure, (gamma_ - 1) / (2 * gamma_));
  return 2 * sound_speed_of(side, gamma_) / (gamma_ - 1) * (sound_speed_ratio - 1);
}

GasState RiemannProblem::left_half(const GasState& side, double x_over_t) const {
  const double c = sound_speed_of(side, gamma_);
  const double ratio = star_pressure_ / side.pressure;
  const double star_velocity = side.velocity - velocity_jump(side, star_pressure_);
  if (ratio > 1) {
    const double mach = std::sqrt(((gamma_ + 1) * ratio + gamma_ - 1) / (2 * gamma_));
    if (x_over_t < side.velocity - mach * c) return side;
    const double compression = ((gamma_ + 1) * ratio + gamma_ - 1) / ((gamma_ - 1) * ratio + gamma_ + 1);
    return {side.density * compression, star_velocity, star_pressure_};
  }
  // In the fan u − c = x/t, and u + 2c/(γ − 1) keeps its value. Clamping c gives the states on either side.
  const double star_c = c * std::pow(ratio, (gamma_ - 1) / (2 * gamma_));
  const double local_c =
      std::clamp((2 * c + (gamma_ - 1) * (side.velocity - x_over_t)) / (gamma_ + 1), star_c, c);
  const double expansion = std::pow(local_c / c, 2 / (gamma_ - 1));
  return {side.density * expansion, side.velocity + 2 * (c - local_c) / (gamma_ - 1),
          side.pressure * std::pow(expansion, gamma_)};
}

GasState RiemannProblem::at(double x_over_t) const {
  const double contact = left_.velocity - velocity_jump(left_, star_pressure_);
  return x_over_t <= contact ? left_half(left_, x_over_t) : mirrored(left_half(mirrored(right_), -x_over_t));
}

}  // namespace warpglass::euler
