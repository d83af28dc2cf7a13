// The stars' deflection within a disc of the lens plane, as a Taylor expansion plus a list of near stars.
#pragma once

#include <array>
#include <complex>

#include "compute/simulations/astronomy/microlensing/lens/lens_plane.h"

namespace warpglass::microlensing {

using Complex = std::complex<double>;

/// In complex numbers, the deflection α is the conjugate of f(z) = Σ m/(z − zᵢ). The far stars' part of f is
/// smooth in the disc, so one Taylor series in (z − centre)/radius holds them all. A smaller disc inside
/// inherits the series, and adds the stars that have become far from it. So a tree of cells visits each star
/// only a few dozen times on each level. All of this is in double.
class TaylorCell {
 public:
  static constexpr int max_terms = 40;

  /// The root, which covers the whole plane, so that every star is near. The stars must outlive all cells.
  explicit TaylorCell(std::span<const PointMass> stars) : near_(stars) {}
  /// A disc inside `outer`'s. It adds at most `tolerance` to the error in f.
  TaylorCell(const TaylorCell& outer, Complex centre, double radius, double tolerance);
  TaylorCell(const TaylorCell&) = delete;
  TaylorCell& operator=(const TaylorCell&) = delete;
  ~TaylorCell() = default;

  [[nodiscard]] Complex centre() const { return centre_; }
  [[nodiscard]] double radius() const { return radius_; }
  [[nodiscard]] std::span<const PointMass> near() const { return near_; }
  /// The Taylor coefficients, from the constant term up; at least two. Those left out add up to at most
  /// `tolerance`.
  [[nodiscard]] std::span<const Complex> series(double tolerance) const;

  struct Deflection {
    Complex f;
    Complex df_dz;
  };
  /// Evaluates the series and adds the near stars, except for `left_out`.
  [[nodiscard]] Deflection at(Complex position, const PointMass* left_out = nullptr) const;

 private:
  void shift_series_from(const TaylorCell& outer);
  void add_stars(std::span<const PointMass> stars, double tolerance, bool may_borrow);

  Complex centre_;
  double radius_ = 0;
  int terms_ = 2;
  std::array<Complex, max_terms> series_{};
  std::vector<PointMass> near_storage_;
  std::span<const PointMass> near_;
};

/// The standard library's product handles infinities, which makes it a function call. This one is inline.
inline Complex multiply(Complex a, Complex b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}
inline double squared_length_of(Complex a) { return a.real() * a.real() + a.imag() * a.imag(); }
inline double length_of(Complex a) { return std::sqrt(squared_length_of(a)); }

}  // namespace warpglass::microlensing
