// The built-in initial conditions: a Plummer sphere, a cold uniform sphere, and two colliding discs.
#include <numbers>

#include "compute/base/error.h"
#include "compute/device/random_kernels.h"
#include "compute/simulations/astronomy/nbody/particles.h"

namespace warpglass::nbody {
namespace {

constexpr double two_pi = 2 * std::numbers::pi;

/// One body's own stream of random numbers, strictly between 0 and 1.
class BodyRandom {
 public:
  BodyRandom(int seed, int body) : seed_(seed), body_(body) {}

  double next() { return (random_bits(seed_, body_, counter_++) + 0.5) / 4294967296.0; }
  Vector3 direction() {
    const double z = 2 * next() - 1;
    const double angle = two_pi * next();
    return {std::sqrt(1 - z * z) * std::cos(angle), std::sqrt(1 - z * z) * std::sin(angle), z};
  }

 private:
  unsigned seed_;
  unsigned body_;
  unsigned counter_ = 0;
};

/// Samples a Plummer sphere by the method of Aarseth, Hénon and Wielen. Each body has its own shell of the
/// mass, so that the density profile has little noise.
Particle in_plummer_sphere(BodyRandom random, double fraction_inside, double mass) {
  const double radius = 1 / std::sqrt(std::pow(fraction_inside, -2.0 / 3) - 1);
  double fraction_of_escape = random.next();
  while (0.1 * random.next() >
         std::pow(fraction_of_escape, 2) * std::pow(1 - std::pow(fraction_of_escape, 2), 3.5))
    fraction_of_escape = random.next();
  const double speed = fraction_of_escape * std::sqrt(2 / std::sqrt(1 + radius * radius));
  return {mass, plus({}, random.direction(), radius), plus({}, random.direction(), speed)};
}

std::vector<Particle> sphere(const BodySettings& settings) {
  std::vector<Particle> particles;
  const double mass = 1.0 / settings.count;
  for (int i = 0; i < settings.count; ++i) {
    BodyRandom random(settings.seed, i);
    const double fraction_inside = (i + 0.5) * mass;
    const Vector3 position = plus({}, random.direction(), std::cbrt(fraction_inside));
    particles.push_back(
        settings.model == BodyModel::plummer
            ? in_plummer_sphere(random, fraction_inside, mass)
            : Particle{mass, position, {-settings.spin * position[1], settings.spin * position[0], 0}});
    // The bodies are shuffled, so that the first few, which leave trails, are a fair sample.
    std::swap(particles.back(), particles[random_bits(settings.seed, i, 1U << 31) % particles.size()]);
  }
  return particles;
}

/// Samples an exponential disc on circular orbits round a heavy centre, for a galaxy with a mass of 1.
Particle in_disc(BodyRandom random, double disc_mass, double softening) {
  constexpr double scale = 0.42;
  constexpr Interval radii{0.16, 1.5};
  const auto mass_within = [](double radius) { return 1 - (1 + radius / scale) * std::exp(-radius / scale); };
  double radius = 0;
  while (!radii.contains(radius)) radius = -scale * std::log(random.next() * random.next());
  const double inside =
      disc_mass * Interval{mass_within(radii.low), mass_within(radii.high)}.fraction_of(mass_within(radius));
  const double speed = std::sqrt((1 - disc_mass + inside) * radius * radius /
                                 std::pow(radius * radius + softening * softening, 1.5));
  const double angle = two_pi * random.next();
  return {
      0,
      plus({radius * std::cos(angle), radius * std::sin(angle), 0}, random.direction(), 0.02 * random.next()),
      plus({-speed * std::sin(angle), speed * std::cos(angle), 0}, random.direction(),
           0.04 * speed * random.next())};
}

Population discs(const BodySettings& settings) {
  constexpr double disc_mass = 0.12;
  constexpr double separation = 7;
  const double total = 1 + settings.mass_ratio;
  const double tangential_speed = std::sqrt(2 * total * settings.pericentre) / separation;
  const Vector3 approach{
      -std::sqrt(std::max(2 * total / separation - tangential_speed * tangential_speed, 0.0)),
      tangential_speed, 0};
  Population population{.width = 12};
  for (int i = 0; i < settings.count; ++i) {
    const int second = i % 2;
    const double mass = second != 0 ? settings.mass_ratio : 1;
    const int stars = (settings.count - 1 - second) / 2;
    const Particle particle = i < 2 ? Particle{} : in_disc({settings.seed, i}, disc_mass, settings.softening);
    population.origins.push_back(static_cast<float>((1 - 2 * second) * length_of(particle.position)));
    const double tilt = second * settings.tilt_degrees * two_pi / 360;
    const auto tilted = [tilt](const Vector3& a) {
      return Vector3{a[0], a[1] * std::cos(tilt) - a[2] * std::sin(tilt),
                     a[1] * std::sin(tilt) + a[2] * std::cos(tilt)};
    };
    const double offset_factor = second != 0 ? 1 / total : -settings.mass_ratio / total;
    population.particles.push_back(
        {mass * (i < 2 ? 1 - disc_mass : disc_mass / stars),
         plus(tilted(particle.position), {separation, 0, 0}, offset_factor),
         plus(plus({}, tilted(particle.velocity), std::sqrt(mass)), approach, offset_factor)});
  }
  return population;
}

}  // namespace

Population populate(const BodySettings& settings, const Definitions& definitions) {
  Population population = with_error_key("bodies", [&] { return read_bodies(settings, definitions); });
  const bool has_model = population.particles.empty();
  if (has_model)
    population = settings.model == BodyModel::discs
                     ? discs(settings)
                     : Population{sphere(settings), {}, settings.model == BodyModel::plummer ? 8.0 : 3.0};
  const Particle centre = centre_of_mass(population.particles);
  for (std::size_t i = population.origins.size(); i < population.particles.size(); ++i)
    population.origins.push_back(static_cast<float>(
        length_of(plus(population.particles[i].position, has_model ? Vector3{} : centre.position, -1))));
  if (!has_model) {
    std::vector<float> radii = population.origins;
    const auto percentile_90 = radii.begin() + std::ssize(radii) * 9 / 10;
    std::ranges::nth_element(radii, percentile_90);
    population.width = *percentile_90 > 0 ? 2.6 * *percentile_90 : 1;
    return population;
  }
  // Only the centre of mass's velocity is removed. Its position is left, since the few bodies far out in a
  // Plummer sphere draw it away from the core.
  for (Particle& particle : population.particles) {
    particle.position[0] += settings.offset;
    particle.velocity = plus(particle.velocity, centre.velocity, -1);
  }
  return population;
}

}  // namespace warpglass::nbody
