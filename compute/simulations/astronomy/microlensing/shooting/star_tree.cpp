// Builds the Barnes–Hut quadtree on the host, with each node's centre of mass and multipole moments.
#include "compute/simulations/astronomy/microlensing/shooting/star_tree.h"

#include <complex>

namespace warpglass::microlensing {
namespace {

using Complex = std::complex<double>;

/// Stars that float32 cannot tell apart become one leaf.
StarNode node_of(std::span<const PointMass> stars, double opening_angle) {
  double mass = 0;
  Complex centre;
  for (const PointMass& star : stars) {
    mass += star.mass;
    centre += star.mass * Complex(star.x, star.y);
  }
  centre /= mass;
  double radius_squared = 0;
  for (const PointMass& star : stars)
    radius_squared = std::max(radius_squared, std::norm(Complex(star.x, star.y) - centre));
  StarNode node{static_cast<float>(centre.real()), static_cast<float>(centre.imag()),
                static_cast<float>(mass)};
  if (radius_squared <= 1e-15 * std::norm(centre) + 1e-24) return node;

  const double radius = std::sqrt(radius_squared);
  std::array<Complex, TREE_MOMENTS> moments{};
  for (const PointMass& star : stars) {
    const Complex offset = (Complex(star.x, star.y) - centre) / radius;
    Complex term = star.mass * offset;
    for (Complex& moment : moments) moment += term *= offset;
  }
  for (std::size_t k = 0; k < moments.size(); ++k) {
    std::span(node.moments)[2 * k] = static_cast<float>(moments.at(k).real());
    std::span(node.moments)[2 * k + 1] = static_cast<float>(moments.at(k).imag());
  }
  node.radius = static_cast<float>(radius);
  node.opening_distance_squared = static_cast<float>(4 * radius_squared / (opening_angle * opening_angle));
  return node;
}

void add_subtree(std::span<PointMass> stars, double opening_angle, std::vector<StarNode>& nodes) {
  if (stars.empty()) return;
  const std::size_t index = nodes.size();
  nodes.push_back(node_of(stars, opening_angle));
  if (nodes[index].radius > 0) {
    // Halving the stars' own bounding box always separates them, however they clump.
    const auto halves = [](std::span<PointMass> some, double PointMass::* axis) {
      if (some.empty()) return std::array{some, some};
      const auto [low, high] = std::ranges::minmax(some, {}, axis);
      const double middle = (low.*axis + high.*axis) / 2;
      const std::span<PointMass> upper =
          std::ranges::partition(some, [&](const PointMass& star) { return star.*axis < middle; });
      return std::array{some.first(some.size() - upper.size()), upper};
    };
    for (const std::span<PointMass> half : halves(stars, &PointMass::x)) {
      for (const std::span<PointMass> quadrant : halves(half, &PointMass::y))
        add_subtree(quadrant, opening_angle, nodes);
    }
  }
  nodes[index].skip_to = static_cast<int>(nodes.size());
}

}  // namespace

std::vector<StarNode> build_star_tree(std::vector<PointMass> stars, double opening_angle) {
  std::vector<StarNode> nodes;
  nodes.reserve(2 * stars.size());
  add_subtree(stars, opening_angle, nodes);
  return nodes;
}

}  // namespace warpglass::microlensing
