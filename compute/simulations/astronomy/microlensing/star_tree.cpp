#include "compute/simulations/astronomy/microlensing/star_tree.h"

#include <complex>

namespace warpglass::microlensing {
namespace {

using Complex = std::complex<double>;

/// Stars that float32 cannot tell apart are one.
StarGroup group_of(std::span<const PointMass> stars, double opening_angle) {
  double mass = 0;
  Complex centre;
  for (const PointMass& star : stars) {
    mass += star.mass;
    centre += star.mass * Complex(star.x, star.y);
  }
  centre /= mass;
  double square = 0;
  for (const PointMass& star : stars) square = std::max(square, std::norm(Complex(star.x, star.y) - centre));
  StarGroup group{static_cast<float>(centre.real()), static_cast<float>(centre.imag()),
                  static_cast<float>(mass)};
  if (square <= 1e-15 * std::norm(centre) + 1e-24) return group;

  const double radius = std::sqrt(square);
  std::array<Complex, TREE_MOMENTS> moments{};
  for (const PointMass& star : stars) {
    const Complex offset = (Complex(star.x, star.y) - centre) / radius;
    Complex term = star.mass * offset;
    for (Complex& moment : moments) moment += term *= offset;
  }
  for (std::size_t k = 0; k < moments.size(); ++k) {
    std::span(group.moments)[2 * k] = static_cast<float>(moments.at(k).real());
    std::span(group.moments)[2 * k + 1] = static_cast<float>(moments.at(k).imag());
  }
  group.radius = static_cast<float>(radius);
  group.opening_distance_squared = static_cast<float>(4 * square / (opening_angle * opening_angle));
  return group;
}

void add_group(std::span<PointMass> stars, double opening_angle, std::vector<StarGroup>& groups) {
  if (stars.empty()) return;
  const std::size_t own = groups.size();
  groups.push_back(group_of(stars, opening_angle));
  if (groups[own].radius > 0) {
    // Cutting the stars' own bounds in half always parts them, however they clump.
    const auto halves = [](std::span<PointMass> some, double PointMass::* axis) {
      if (some.empty()) return std::array{some, some};
      const auto [low, high] = std::ranges::minmax(some, {}, axis);
      const double middle = (low.*axis + high.*axis) / 2;
      const std::span<PointMass> upper =
          std::ranges::partition(some, [&](const PointMass& star) { return star.*axis < middle; });
      return std::array{some.first(some.size() - upper.size()), upper};
    };
    for (const std::span<PointMass> half : halves(stars, &PointMass::x)) {
      for (const std::span<PointMass> quarter : halves(half, &PointMass::y))
        add_group(quarter, opening_angle, groups);
    }
  }
  groups[own].after = static_cast<int>(groups.size());
}

}  // namespace

std::vector<StarGroup> star_tree(std::vector<PointMass> stars, double opening_angle) {
  std::vector<StarGroup> groups;
  groups.reserve(2 * stars.size());
  add_group(stars, opening_angle, groups);
  return groups;
}

}  // namespace warpglass::microlensing
