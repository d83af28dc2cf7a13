// Finds images by a quadtree over every position at which one could lie. A square is dropped once bounds show
// that it holds no image, and solved once they show how many it holds. So no image is missed, however faint
// or far.
#include "compute/simulations/astronomy/microlensing/lens/images.h"

#include <atomic>
#include <mutex>
#include <numbers>

#include "compute/device/cpu/loops.h"
#include "compute/simulations/astronomy/microlensing/lens/taylor_cell.h"

namespace warpglass::microlensing {
namespace {

using Images = std::vector<LensImage>;

class ImageFinder {
 public:
  ImageFinder(Point jacobian, Point source, double einstein_radius)
      : jacobian_(jacobian), source_(source.x, source.y), tolerance_(1e-11 * einstein_radius) {}

  std::optional<Images> run(std::span<const PointMass> stars, double half) {
    // The root is off centre, so that no image of a symmetric lens falls on the edge of a square.
    visit(TaylorCell(stars), half * Complex(0.0123, 0.0371), 1.04 * half, 0);
    const auto brightness = [](const LensImage& image) {
      return std::tuple(std::abs(image.magnification), image.at.x, image.at.y);
    };
    std::ranges::sort(images_, std::greater(), brightness);
    return is_on_caustic_ ? std::nullopt : std::optional(std::move(images_));
  }

 private:
  /// The lens equation near one position: how far its ray lands from the source, and the Jacobian matrix.
  struct Linearisation {
    Complex residual;
    double xx, xy, yy;

    [[nodiscard]] double determinant() const { return xx * yy - xy * xy; }
    /// The adjugate times the residual. Divided by the determinant, it is what Newton's method subtracts.
    [[nodiscard]] Complex scaled_step() const {
      return {yy * residual.real() - xy * residual.imag(), xx * residual.imag() - xy * residual.real()};
    }
    [[nodiscard]] double norm() const { return std::abs(xx + yy) / 2 + std::hypot((xx - yy) / 2, xy); }
  };

  [[nodiscard]] Linearisation linearise(Complex position, TaylorCell::Deflection deflection) const {
    return {Complex(jacobian_.x * position.real() - deflection.f.real(),
                    jacobian_.y * position.imag() + deflection.f.imag()) -
                source_,
            jacobian_.x - deflection.df_dz.real(), deflection.df_dz.imag(),
            jacobian_.y + deflection.df_dz.real()};
  }

  static bool is_in_square(Complex position, const TaylorCell& cell, double half) {
    const Complex offset = position - cell.centre();
    return offset.real() >= -half && offset.real() < half && offset.imag() >= -half && offset.imag() < half;
  }

  void add_image(Complex position, double determinant) {
    // So bright an image is only a rounding error on a critical curve. The search stops at once, since it
    // would otherwise find such images all along the curve.
    if (std::abs(1 / determinant) > 1e6) is_on_caustic_ = true;
    const std::scoped_lock lock(mutex_);
    images_.push_back({{position.real(), position.imag()}, 1 / determinant});
  }

  void visit(const TaylorCell& outer, Complex centre, double half, int depth) {
    constexpr int max_depth = 52;
    if (depth == max_depth) is_on_caustic_ = true;
    if (is_on_caustic_) return;
    const TaylorCell cell(outer, centre, std::numbers::sqrt2 * half, tolerance_);
    if (cell.near().size() <= 16 && (solve_beside_stars(cell, half) || solve_smooth(cell, half))) return;
    const auto visit_quadrants = [&](std::size_t begin, std::size_t end) {
      for (std::size_t k = begin; k < end; ++k)
        visit(cell, centre + half / 2 * Complex(k % 2 == 0 ? -1 : 1, k < 2 ? -1 : 1), half / 2, depth + 1);
    };
    cell.near().size() > 500 ? cpu::parallel_for(4, 1, visit_quadrants) : visit_quadrants(0, 4);
  }

  /// If the far stars alone leave every ray far from the source, then only a ray that grazes a near star can
  /// reach it. Each near star then has one faint image right beside it. Returns whether that is so.
  bool solve_beside_stars(const TaylorCell& cell, double half) {
    const double radius = cell.radius();
    const std::span<const Complex> series = cell.series(0);
    double slope = std::max(std::abs(jacobian_.x), std::abs(jacobian_.y));
    for (std::size_t k = 1; k < series.size(); ++k)
      slope += static_cast<double>(k) * length_of(series[k]) / radius;
    const double gap = length_of(linearise(cell.centre(), {series[0]}).residual) - slope * radius;
    double mass = 0;
    for (const PointMass& star : cell.near()) mass += star.mass;
    if (gap <= 0) return false;
    const double reach = mass / gap;
    const auto may_have_image_here = [&](const PointMass& star) {
      const Complex offset = Complex(star.x, star.y) - cell.centre();
      return std::max(std::abs(offset.real()), std::abs(offset.imag())) <= half + reach;
    };
    for (const PointMass& star : cell.near()) {
      if (!may_have_image_here(star)) continue;
      double others_alpha = 0;
      double others_slope = slope;
      for (const PointMass& other : cell.near()) {
        if (&other == &star) continue;
        const double distance = std::hypot(other.x - star.x, other.y - star.y) - reach;
        if (distance < reach) return false;
        others_alpha += other.mass / distance;
        others_slope += other.mass / (distance * distance);
      }
      // Unless this returns, each iteration of add_image_beside cuts the error at least five times.
      if (others_alpha > gap / 2 || star.mass * others_slope > 0.2 * std::pow(gap - others_alpha, 2) ||
          reach > 0.2 * half)
        return false;
    }
    for (const PointMass& star : cell.near()) {
      if (may_have_image_here(star)) add_image_beside(star, cell, half);
    }
    return true;
  }

  /// Iterates to the point at which the star's own deflection cancels the residual that all the others leave.
  void add_image_beside(const PointMass& star, const TaylorCell& cell, double half) {
    const Complex centre(star.x, star.y);
    Complex offset;
    for (int iteration = 0;; ++iteration) {
      TaylorCell::Deflection deflection = cell.at(centre + offset, &star);
      const Complex residual = linearise(centre + offset, deflection).residual;
      const Complex before = std::exchange(offset, star.mass * residual / squared_length_of(residual));
      if (iteration < 40 && length_of(offset - before) > 1e-8 * length_of(offset)) continue;
      deflection.df_dz -= star.mass / (offset * offset);
      if (is_in_square(centre + offset, cell, half))
        add_image(centre + offset, linearise(centre, deflection).determinant());
      return;
    }
  }

  /// Away from any star, the lens equation is linear but for a small remainder. Returns false if the square
  /// must be split further.
  bool solve_smooth(const TaylorCell& cell, double half) {
    const double radius = cell.radius();
    const std::span<const Complex> series = cell.series(0);
    double remainder = 100 * tolerance_;
    double slope_change = 0;
    for (std::size_t k = 2; k < series.size(); ++k) {
      remainder += length_of(series[k]);
      slope_change += static_cast<double>(k) * length_of(series[k]) / radius;
    }
    for (const PointMass& star : cell.near()) {
      const double distance = length_of(Complex(star.x, star.y) - cell.centre());
      if (distance < 1.2 * radius) return deflects_all_rays_away(cell, star);
      remainder += star.mass * radius * radius / (distance * distance * (distance - radius));
      slope_change += star.mass * (1 / std::pow(distance - radius, 2) - 1 / (distance * distance));
    }
    const Linearisation middle = linearise(cell.centre(), cell.at(cell.centre()));
    const double norm = middle.norm();
    const double determinant = std::abs(middle.determinant());
    if (length_of(middle.residual) > norm * radius + remainder ||
        length_of(middle.scaled_step()) > determinant * radius + norm * remainder)
      return true;
    // If the Jacobian varies this little, there is at most one image, and Newton's method from the centre
    // finds it.
    if (slope_change * norm > 0.15 * determinant) return false;
    Complex position = cell.centre();
    for (int iteration = 0; iteration < 60 && length_of(position - cell.centre()) < 1.19 * radius;
         ++iteration) {
      const Linearisation here = linearise(position, cell.at(position));
      const Complex step = here.scaled_step() / here.determinant();
      position -= step;
      if (length_of(step) > 1e-7 * radius + 1e-15 * length_of(position)) continue;
      if (is_in_square(position, cell, half))
        add_image(position, linearise(position, cell.at(position)).determinant());
      break;
    }
    return true;
  }

  /// Whether a star in the cell deflects every ray by more than all the others could cancel.
  [[nodiscard]] bool deflects_all_rays_away(const TaylorCell& cell, const PointMass& star) const {
    const double radius = cell.radius();
    const std::span<const Complex> series = cell.series(0);
    double rest = length_of(linearise(cell.centre(), {series[0]}).residual) +
                  std::max(std::abs(jacobian_.x), std::abs(jacobian_.y)) * radius;
    for (const Complex& term : series.subspan(1)) rest += length_of(term);
    for (const PointMass& other : cell.near()) {
      const double clearance = length_of(Complex(other.x, other.y) - cell.centre()) - radius;
      if (&other != &star) rest += clearance > 0 ? other.mass / clearance : unlimited;
    }
    return star.mass > rest * (length_of(Complex(star.x, star.y) - cell.centre()) + radius);
  }

  Point jacobian_;
  Complex source_;
  double tolerance_;
  std::atomic<bool> is_on_caustic_ = false;
  std::mutex mutex_;
  Images images_;
};

}  // namespace

std::optional<Images> find_images(Point jacobian, std::span<const PointMass> stars, Point source) {
  // Stars at one position are merged, since no square could separate them.
  std::vector<PointMass> sorted(stars.begin(), stars.end());
  std::ranges::sort(sorted, {}, [](const PointMass& star) { return std::pair(star.x, star.y); });
  std::vector<PointMass> distinct;
  double mass = 0;
  double reach = 0;
  for (const PointMass& star : sorted) {
    if (star.mass == 0) continue;
    if (distinct.empty() || distinct.back().x != star.x || distinct.back().y != star.y)
      distinct.push_back({star.x, star.y, 0});
    distinct.back().mass += star.mass;
    mass += star.mass;
    reach = std::max({reach, std::abs(star.x), std::abs(star.y)});
  }
  const double min_eigenvalue = std::max(std::min(std::abs(jacobian.x), std::abs(jacobian.y)), 1e-6);
  const double half =
      std::max(reach, std::hypot(source.x, source.y) / min_eigenvalue) + std::sqrt(mass / min_eigenvalue);
  const double einstein_radius =
      distinct.empty() ? 1 : std::sqrt(mass / static_cast<double>(distinct.size()));
  return ImageFinder(jacobian, source, einstein_radius).run(distinct, half + einstein_radius);
}

}  // namespace warpglass::microlensing
