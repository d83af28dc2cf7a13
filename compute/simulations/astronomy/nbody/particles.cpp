// Measures the bodies on the host: their centre of mass, half-mass radius and kinetic energy.
#include "compute/simulations/astronomy/nbody/particles.h"

namespace warpglass::nbody {

Particle centre_of_mass(std::span<const Particle> particles) {
  Particle total;
  for (const auto& [mass, position, velocity] : particles)
    total = {total.mass + mass, plus(total.position, position, mass), plus(total.velocity, velocity, mass)};
  return {total.mass, plus({}, total.position, 1 / total.mass), plus({}, total.velocity, 1 / total.mass)};
}

double half_mass_radius(std::span<const Particle> particles) {
  const Particle centre = centre_of_mass(particles);
  std::vector<std::pair<double, double>> shells;
  shells.reserve(particles.size());
  for (const Particle& each : particles)
    shells.emplace_back(length_of(plus(each.position, centre.position, -1)), each.mass);
  // A median by weight, without sorting.
  std::span rest(shells);
  for (double wanted = centre.mass / 2; rest.size() > 1;) {
    const std::span inner = rest.first(rest.size() / 2);
    std::ranges::nth_element(rest, inner.end());
    double mass = 0;
    for (const auto& shell : inner) mass += shell.second;
    rest = mass >= wanted ? inner : rest.subspan(inner.size());
    wanted -= mass >= wanted ? 0 : mass;
  }
  return rest.front().first;
}

double kinetic_energy(std::span<const Particle> particles) {
  double energy = 0;
  for (const Particle& each : particles) energy += each.mass * std::pow(length_of(each.velocity), 2) / 2;
  return energy;
}

}  // namespace warpglass::nbody
