// CrossingEquations: P(u1, v1) = Q(u2, v2) in double. It solves them, and proves that a solution is real.
#pragma once

#include <array>
#include <optional>

#include "compute/simulations/geometry/patches/settings.h"

namespace warpglass::patches {

/// A point or a direction in the space of (u1, v1, u2, v2).
struct Parameters {
  std::array<double, 4> values{};

  double& operator[](std::size_t i) { return values[i]; }
  double operator[](std::size_t i) const { return values[i]; }
  friend Parameters operator+(Parameters a, Parameters b) {
    return {{a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]}};
  }
  friend Parameters operator*(double s, Parameters a) { return {{s * a[0], s * a[1], s * a[2], s * a[3]}}; }
  friend Parameters operator-(Parameters a, Parameters b) { return a + -1 * b; }
  friend double dot(Parameters a, Parameters b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
  }
  friend double length(Parameters a) { return std::sqrt(dot(a, a)); }

  /// The same point of a self-intersection, with its two sheets exchanged.
  [[nodiscard]] Parameters swapped() const { return {{values[2], values[3], values[0], values[1]}}; }
  /// The index of the component with the greatest magnitude.
  [[nodiscard]] std::size_t largest() const;
};

struct Crossing {
  Parameters at;
  /// The curve's direction, with length 1. Its sense is that of the cross product of the two normals, so it
  /// reverses across a tangency, and differs between two branches that run close together.
  Parameters tangent;
  Point3 point;     ///< In the scaled patches' coordinates.
  Point3 velocity;  ///< How `point` moves along `tangent`.
};

class CrossingEquations {
 public:
  explicit CrossingEquations(const Problem& problem);

  [[nodiscard]] bool is_self() const { return is_self_; }

  /// Newton's method, with one parameter held at its value in `guess`. By default that is the one which
  /// changes fastest along the curve. It gives nothing if it does not converge.
  [[nodiscard]] std::optional<Crossing> solve(Parameters guess, std::optional<std::size_t> held = {}) const;

  /// Whether Kantorovich's theorem puts a true, transversal crossing near this one, inside both domains. It
  /// holds even if the control points are a little off, so a rounded tangency does not pass.
  [[nodiscard]] bool proves(const Crossing& crossing) const;

 private:
  struct Linearised {
    Point3 point;
    Point3 gap;
    std::array<Point3, 4> columns;  ///< The Jacobian.

    /// The Jacobian's null vector, from its four 3 × 3 minors.
    [[nodiscard]] Parameters null_vector() const;
    /// The inverse of the Jacobian without one column, by rows. The row of that parameter is zero.
    [[nodiscard]] std::array<Point3, 4> inverse_without(std::size_t held) const;
  };

  [[nodiscard]] Linearised linearise(Parameters at) const;

  std::array<BezierPatch, 2> patches_;
  bool is_self_;
  double uncertainty_;
};

}  // namespace warpglass::patches
