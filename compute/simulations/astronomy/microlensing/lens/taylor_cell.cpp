// Shifts a parent cell's Taylor series to a child's centre, and adds the stars that are far from the child.
#include "compute/simulations/astronomy/microlensing/lens/taylor_cell.h"

#include <numeric>

#include "compute/device/cpu/loops.h"

namespace warpglass::microlensing {
namespace {

/// A star is far once it is this many radii from the centre. Each term is then 0.4 of the last, or less.
constexpr double far_ratio = 2.5;

/// Collects far stars until there are enough for a vector loop. With d = centre − zᵢ, a star adds
/// (m/d)·(−radius/d)ᵏ to term k.
class FarStarBatch {
 public:
  static constexpr int capacity = 64;

  [[nodiscard]] bool is_full() const { return count_ == capacity; }

  void add(double dx, double dy, double mass) {
    dx_[count_] = dx;
    dy_[count_] = dy;
    mass_[count_++] = mass;
  }

  /// Adds the stars to the series, with a truncation error of at most `tolerance` for each. Returns the
  /// number of terms that this took.
  int flush_into(std::span<Complex> series, double radius, double tolerance) {
    if (count_ == 0) return 0;
    while (count_ % lanes != 0) add(dx_[0], dy_[0], 0);
    int terms = 0;
    cpu::vectorised([&] { terms = sum(series, radius, tolerance); });
    count_ = 0;
    return terms;
  }

 private:
  static constexpr int lanes = 4;
  using Column = std::array<double, capacity>;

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
      // Each lane has its own sum, and they are added in a fixed order, so any vector width gives the same
      // bits.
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
  // These are left uninitialised, since clearing them would take longer than the work of a small cell.
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init)
  Column dx_, dy_, mass_, real_, imaginary_;
};

}  // namespace

TaylorCell::TaylorCell(const TaylorCell& outer, Complex centre, double radius, double tolerance)
    : centre_(centre), radius_(radius) {
  shift_series_from(outer);
  add_stars(outer.near_, tolerance / 2, outer.near_storage_.empty());
  terms_ = static_cast<int>(series(tolerance / 2).size());
}

/// A Taylor shift: repeated use of Horner's rule moves a polynomial to a new origin.
void TaylorCell::shift_series_from(const TaylorCell& outer) {
  if (outer.radius_ == 0) return;
  terms_ = outer.terms_;
  std::copy_n(outer.series_.begin(), terms_, series_.begin());
  const Complex offset = (centre_ - outer.centre_) / outer.radius_;
  const double shrink = radius_ / outer.radius_;
  double scale = 1;
  for (int done = 0; done < terms_; ++done, scale *= shrink) {
    Complex sum = series_[terms_ - 1];
    for (int k = terms_ - 2; k >= done; --k) series_[k] = sum = series_[k] + multiply(sum, offset);
    series_[done] = sum * scale;
  }
}

void TaylorCell::add_stars(std::span<const PointMass> stars, double tolerance, bool may_borrow) {
  FarStarBatch far;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  // A batch may be padded with up to three massless stars.
  const double tolerance_per_star = tolerance / static_cast<double>(stars.size() + 3);
  const auto flush = [&] { terms_ = std::max(terms_, far.flush_into(series_, radius_, tolerance_per_star)); };
  const double near_distance_squared = far_ratio * far_ratio * radius_ * radius_;
  const auto is_near = [&](const PointMass& star) {
    return squared_length_of(centre_ - Complex(star.x, star.y)) <= near_distance_squared;
  };
  // Near the root of the tree every star is still near, so the cell can use the original list without a copy.
  if (may_borrow && std::ranges::all_of(stars, is_near)) {
    near_ = stars;
    return;
  }
  if (stars.size() > 4) near_storage_.reserve(stars.size() / 2);
  for (const PointMass& star : stars) {
    if (is_near(star)) {
      near_storage_.push_back(star);
      continue;
    }
    far.add(centre_.real() - star.x, centre_.imag() - star.y, star.mass);
    if (far.is_full()) flush();
  }
  flush();
  near_ = near_storage_;
}

std::span<const Complex> TaylorCell::series(double tolerance) const {
  std::size_t count = terms_;
  while (count > 2 && (tolerance -= length_of(series_[count - 1])) >= 0) --count;
  return std::span(series_).first(count);
}

TaylorCell::Deflection TaylorCell::at(Complex position, const PointMass* left_out) const {
  const Complex offset = (position - centre_) / radius_;
  Deflection deflection;
  for (int k = terms_ - 1; k >= 0; --k) {
    deflection.df_dz = multiply(deflection.df_dz, offset) + deflection.f;
    deflection.f = multiply(deflection.f, offset) + series_[k];
  }
  deflection.df_dz /= radius_;
  for (const PointMass& star : near_) {
    if (&star == left_out) continue;
    const Complex d = position - Complex(star.x, star.y);
    const Complex inverse = std::conj(d) / (squared_length_of(d) + 1e-100);
    deflection.f += star.mass * inverse;
    deflection.df_dz -= star.mass * multiply(inverse, inverse);
  }
  return deflection;
}

}  // namespace warpglass::microlensing
