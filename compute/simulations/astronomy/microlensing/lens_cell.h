#pragma once

#include <array>
#include <complex>

#include "compute/simulations/astronomy/microlensing/lens_plane.h"

namespace warpglass::microlensing {

using Complex = std::complex<double>;

/// The stars' pull within a disc of the lens plane, in double. As complex numbers the deflection is the
/// conjugate of f(z) = Σ m/(z − zᵢ). The far stars' part of f is smooth in the disc, so one power series in
/// (z − centre)/radius holds them all. A smaller disc inside inherits the series, and adds the stars that
/// have become far for it. So a tree of cells meets each star only a few dozen times a level.
class LensCell {
 public:
  static constexpr int max_terms = 40;

  /// The whole plane: every star is near. They must outlive all cells.
  explicit LensCell(std::span<const PointMass> stars) : near_(stars) {}
  /// A disc inside `outer`'s. It adds at most `tolerance` to the error in f.
  LensCell(const LensCell& outer, Complex centre, double radius, double tolerance);
  LensCell(const LensCell&) = delete;
  LensCell& operator=(const LensCell&) = delete;
  ~LensCell() = default;

  [[nodiscard]] Complex centre() const { return centre_; }
  [[nodiscard]] double radius() const { return radius_; }
  [[nodiscard]] std::span<const PointMass> near() const { return near_; }
  /// At least two, from the constant up. Those left out add up to no more than `tolerance`.
  [[nodiscard]] std::span<const Complex> series(double tolerance) const;

  struct Pull {
    Complex value;  ///< f
    Complex slope;  ///< df/dz
  };
  /// Perhaps without one of the near stars.
  [[nodiscard]] Pull at(Complex place, const PointMass* left_out = nullptr) const;

 private:
  void inherit(const LensCell& outer);
  void absorb(std::span<const PointMass> stars, double tolerance, bool may_borrow);

  Complex centre_;
  double radius_ = 0;
  int terms_ = 2;
  std::array<Complex, max_terms> series_{};
  std::vector<PointMass> kept_;
  std::span<const PointMass> near_;
};

/// Without the care for infinities that makes the library's product a call.
inline Complex times(Complex a, Complex b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}
inline double square_of(Complex a) { return a.real() * a.real() + a.imag() * a.imag(); }
inline double length_of(Complex a) { return std::sqrt(square_of(a)); }

}  // namespace warpglass::microlensing
