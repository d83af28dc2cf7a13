#include "compute/simulations/astronomy/microlensing/lens_cell.h"

#include <numeric>

#include "compute/device/cpu/loops.h"

namespace warpglass::microlensing {
namespace {

/// A star is far once it is this many radii from the centre. Each term is then 0.4 of the last, or less.
constexpr double far_ratio = 2.5;

/// Far stars wait here until there are enough for a vector loop. With d = centre − zᵢ, a star adds
/// (m/d)·(−radius/d)ᵏ to term k.
class Batch {
 public:
  static constexpr int most = 64;

  [[nodiscard]] bool is_full() const { return count_ == most; }

  void add(double dx, double dy, double mass) {
    dx_[count_] = dx;
    dy_[count_] = dy;
    mass_[count_++] = mass;
  }

  /// Leaves out no more than `tolerance` for each star, and gives the number of terms that took.
  int drain_into(std::span<Complex> series, double radius, double tolerance) {
    if (count_ == 0) return 0;
    while (count_ % lanes != 0) add(dx_[0], dy_[0], 0);
    int terms = 0;
    cpu::vectorised([&] { terms = sum(series, radius, tolerance); });
    count_ = 0;
    return terms;
  }

 private:
  static constexpr int lanes = 4;
  using Column = std::array<double, most>;

  int sum(std::span<Complex> series, double radius, double tolerance) {
    const int count = count_;
    cpu::for_each_lane(0, count, [&](int i) {
      const double inverse = 1 / (dx_[i] * dx_[i] + dy_[i] * dy_[i]);
      real_[i] = mass_[i] * dx_[i] * inverse;
      imaginary_[i] = -mass_[i] * dy_[i] * inverse;
      dx_[i] *= -radius * inverse;
      dy_[i] *= radius * inverse;
    });
    for (std::size_t k = 0; k < series.size(); ++k) {
      // Sums by lane, in a fixed order, give the same bits with any vectors.
      std::array<double, lanes> real{};
      std::array<double, lanes> imaginary{};
      std::array<double, lanes> size{};
      for (int first = 0; first < count; first += lanes) {
        cpu::for_each_lane(0, lanes, [&](int lane) {
          const int i = first + lane;
          const double a = real_[i];
          const double b = imaginary_[i];
          real[lane] += a;
          imaginary[lane] += b;
          size[lane] += std::abs(a) + std::abs(b);
          real_[i] = a * dx_[i] - b * dy_[i];
          imaginary_[i] = a * dy_[i] + b * dx_[i];
        });
      }
      const auto total = [](const auto& parts) { return std::accumulate(parts.begin(), parts.end(), 0.0); };
      series[k] += Complex(total(real), total(imaginary));
      if (total(size) <= (far_ratio - 1) * tolerance * count) return static_cast<int>(k) + 1;
    }
    return static_cast<int>(series.size());
  }

  int count_ = 0;
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): clearing them would take longer than a small
  // cell.
  Column dx_, dy_, mass_, real_, imaginary_;
};

}  // namespace

LensCell::LensCell(const LensCell& outer, Complex centre, double radius, double tolerance)
    : centre_(centre), radius_(radius) {
  inherit(outer);
  absorb(outer.near_, tolerance / 2, outer.kept_.empty());
  terms_ = static_cast<int>(series(tolerance / 2).size());
}

/// Horner's rule, repeated, moves a polynomial to a new origin.
void LensCell::inherit(const LensCell& outer) {
  if (outer.radius_ == 0) return;
  terms_ = outer.terms_;
  std::copy_n(outer.series_.begin(), terms_, series_.begin());
  const Complex offset = (centre_ - outer.centre_) / outer.radius_;
  const double shrink = radius_ / outer.radius_;
  double scale = 1;
  for (int settled = 0; settled < terms_; ++settled, scale *= shrink) {
    Complex sum = series_[terms_ - 1];
    for (int k = terms_ - 2; k >= settled; --k) series_[k] = sum = series_[k] + times(sum, offset);
    series_[settled] = sum * scale;
  }
}

void LensCell::absorb(std::span<const PointMass> stars, double tolerance, bool may_borrow) {
  Batch far;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  // A batch may be padded with up to three weightless stars.
  const double for_each = tolerance / static_cast<double>(stars.size() + 3);
  const auto drain = [&] { terms_ = std::max(terms_, far.drain_into(series_, radius_, for_each)); };
  const double near_square = far_ratio * far_ratio * radius_ * radius_;
  const auto is_near = [&](const PointMass& star) {
    return square_of(centre_ - Complex(star.x, star.y)) <= near_square;
  };
  // The top of the tree needs no copies.
  if (may_borrow && std::ranges::all_of(stars, is_near)) {
    near_ = stars;
    return;
  }
  if (stars.size() > 4) kept_.reserve(stars.size() / 2);
  for (const PointMass& star : stars) {
    if (is_near(star)) {
      kept_.push_back(star);
      continue;
    }
    far.add(centre_.real() - star.x, centre_.imag() - star.y, star.mass);
    if (far.is_full()) drain();
  }
  drain();
  near_ = kept_;
}

std::span<const Complex> LensCell::series(double tolerance) const {
  std::size_t count = terms_;
  while (count > 2 && (tolerance -= length_of(series_[count - 1])) >= 0) --count;
  return std::span(series_).first(count);
}

LensCell::Pull LensCell::at(Complex place, const PointMass* left_out) const {
  const Complex offset = (place - centre_) / radius_;
  Pull pull;
  for (int k = terms_ - 1; k >= 0; --k) {
    pull.slope = times(pull.slope, offset) + pull.value;
    pull.value = times(pull.value, offset) + series_[k];
  }
  pull.slope /= radius_;
  for (const PointMass& star : near_) {
    if (&star == left_out) continue;
    const Complex apart = place - Complex(star.x, star.y);
    const Complex inverse = std::conj(apart) / (square_of(apart) + 1e-100);
    pull.value += star.mass * inverse;
    pull.slope -= star.mass * times(inverse, inverse);
  }
  return pull;
}

}  // namespace warpglass::microlensing
