// The bodies on the host, in double precision: how a run gets them, and what is measured of them.
#pragma once

#include <array>
#include <cmath>

#include "compute/simulations/astronomy/nbody/settings.h"

namespace warpglass::nbody {

using Vector3 = std::array<double, 3>;

/// A body on the host.
struct Particle {
  double mass = 0;
  Vector3 position{};
  Vector3 velocity{};
};

inline double length_of(const Vector3& a) { return std::sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2]); }
inline Vector3 plus(const Vector3& a, const Vector3& b, double times = 1) {
  return {a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]};
}

struct Population {
  std::vector<Particle> particles;
  /// Each body's initial distance from the centre of its sphere or disc. It is negated in the second disc.
  std::vector<float> origins;
  double width = 0;  ///< The side of a cube that frames the bodies.
  std::vector<InputReport> inputs;
};

/// The scene's own bodies, with nothing else set. Throws InputError.
Population read_bodies(const BodySettings& settings, const Definitions& definitions);
/// The scene's own bodies, in their order; or its model's. Throws InputError.
Population populate(const BodySettings& settings, const Definitions& definitions);

/// The total mass, with the position and velocity of its centre.
Particle centre_of_mass(std::span<const Particle> particles);
/// The radius of the sphere about the centre of mass that holds half the mass.
double half_mass_radius(std::span<const Particle> particles);
double kinetic_energy(std::span<const Particle> particles);

}  // namespace warpglass::nbody
