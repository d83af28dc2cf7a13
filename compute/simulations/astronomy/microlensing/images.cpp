// A quadtree covers every place at which an image could lie. A square is dropped once bounds show that it has
// none, and solved once they show how many it has. So no image is missed, however faint or far.
#include "compute/simulations/astronomy/microlensing/images.h"

#include <atomic>
#include <mutex>
#include <numbers>

#include "compute/device/cpu/loops.h"
#include "compute/simulations/astronomy/microlensing/lens_cell.h"

namespace warpglass::microlensing {
namespace {

using Images = std::vector<LensImage>;

class ImageFinder {
 public:
  ImageFinder(Point stretch, Point source, double einstein_radius)
      : stretch_(stretch), source_(source.x, source.y), tolerance_(1e-11 * einstein_radius) {}

  std::optional<Images> run(std::span<const PointMass> stars, double half) {
    // Off the origin, so that no image of a symmetric lens falls on the edge of a square.
    visit(LensCell(stars), half * Complex(0.0123, 0.0371), 1.04 * half, 0);
    const auto brightness = [](const LensImage& image) {
      return std::tuple(std::abs(image.magnification), image.at.x, image.at.y);
    };
    std::ranges::sort(images_, std::greater(), brightness);
    // There, they are only rounding errors along a curve.
    const bool is_on_caustic =
        is_stuck_ || (!images_.empty() && std::abs(images_.front().magnification) > 1e6);
    return is_on_caustic ? std::nullopt : std::optional(std::move(images_));
  }

 private:
  /// The lens equation at a place: how far its ray lands beyond the source, and how that changes.
  struct Local {
    Complex miss;
    double xx, xy, yy;

    [[nodiscard]] double determinant() const { return xx * yy - xy * xy; }
    /// The adjugate times the miss: Newton's step backwards, times the determinant.
    [[nodiscard]] Complex scaled_step() const {
      return {yy * miss.real() - xy * miss.imag(), xx * miss.imag() - xy * miss.real()};
    }
    [[nodiscard]] double norm() const { return std::abs(xx + yy) / 2 + std::hypot((xx - yy) / 2, xy); }
  };

  [[nodiscard]] Local local_at(Complex place, LensCell::Pull pull) const {
    return {Complex(stretch_.x * place.real() - pull.value.real(),
                    stretch_.y * place.imag() + pull.value.imag()) -
                source_,
            stretch_.x - pull.slope.real(), pull.slope.imag(), stretch_.y + pull.slope.real()};
  }

  static bool is_in_square(Complex place, const LensCell& cell, double half) {
    const Complex off = place - cell.centre();
    return off.real() >= -half && off.real() < half && off.imag() >= -half && off.imag() < half;
  }

  void keep(Complex place, double determinant) {
    const std::scoped_lock lock(mutex_);
    images_.push_back({{place.real(), place.imag()}, 1 / determinant});
  }

  void visit(const LensCell& outer, Complex centre, double half, int depth) {
    constexpr int deepest = 52;
    if (depth == deepest) is_stuck_ = true;
    if (is_stuck_) return;
    const LensCell cell(outer, centre, std::numbers::sqrt2 * half, tolerance_);
    if (cell.near().size() <= 16 && (solve_beside_stars(cell, half) || solve_smooth(cell, half))) return;
    const auto quarters = [&](std::size_t begin, std::size_t end) {
      for (std::size_t k = begin; k < end; ++k)
        visit(cell, centre + half / 2 * Complex(k % 2 == 0 ? -1 : 1, k < 2 ? -1 : 1), half / 2, depth + 1);
    };
    cell.near().size() > 500 ? cpu::parallel_for(4, 1, quarters) : quarters(0, 4);
  }

  /// Where all but the near stars leave rays far from the source, only a ray that grazes one can reach it.
  /// Each then has one faint image right beside it.
  bool solve_beside_stars(const LensCell& cell, double half) {
    const double radius = cell.radius();
    const std::span<const Complex> series = cell.series(0);
    double slope = std::max(std::abs(stretch_.x), std::abs(stretch_.y));
    for (std::size_t k = 1; k < series.size(); ++k)
      slope += static_cast<double>(k) * length_of(series[k]) / radius;
    const double gap = length_of(local_at(cell.centre(), {series[0]}).miss) - slope * radius;
    double mass = 0;
    for (const PointMass& star : cell.near()) mass += star.mass;
    if (gap <= 0) return false;
    const double reach = mass / gap;
    const auto may_own_image = [&](const PointMass& star) {
      const Complex off = Complex(star.x, star.y) - cell.centre();
      return std::max(std::abs(off.real()), std::abs(off.imag())) <= half + reach;
    };
    for (const PointMass& star : cell.near()) {
      if (!may_own_image(star)) continue;
      double others_pull = 0;
      double others_slope = slope;
      for (const PointMass& other : cell.near()) {
        if (&other == &star) continue;
        const double apart = std::hypot(other.x - star.x, other.y - star.y) - reach;
        if (apart < reach) return false;
        others_pull += other.mass / apart;
        others_slope += other.mass / (apart * apart);
      }
      // The search below then closes in by at least five times a turn.
      if (others_pull > gap / 2 || star.mass * others_slope > 0.2 * std::pow(gap - others_pull, 2) ||
          reach > 0.2 * half)
        return false;
    }
    for (const PointMass& star : cell.near()) {
      if (may_own_image(star)) add_image_beside(star, cell, half);
    }
    return true;
  }

  /// There the star's own pull makes up all that the rest leave.
  void add_image_beside(const PointMass& star, const LensCell& cell, double half) {
    const Complex centre(star.x, star.y);
    Complex offset;
    for (int turn = 0;; ++turn) {
      LensCell::Pull pull = cell.at(centre + offset, &star);
      const Complex left_over = local_at(centre + offset, pull).miss;
      const Complex before = std::exchange(offset, star.mass * left_over / square_of(left_over));
      if (turn < 40 && length_of(offset - before) > 1e-8 * length_of(offset)) continue;
      pull.slope -= star.mass / (offset * offset);
      if (is_in_square(centre + offset, cell, half))
        keep(centre + offset, local_at(centre, pull).determinant());
      return;
    }
  }

  /// Away from any star, the lens equation is a plane and a small remainder.
  bool solve_smooth(const LensCell& cell, double half) {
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
      if (distance < 1.2 * radius) return is_thrown_clear(cell, star);
      remainder += star.mass * radius * radius / (distance * distance * (distance - radius));
      slope_change += star.mass * (1 / std::pow(distance - radius, 2) - 1 / (distance * distance));
    }
    const Local middle = local_at(cell.centre(), cell.at(cell.centre()));
    const double norm = middle.norm();
    const double determinant = std::abs(middle.determinant());
    if (length_of(middle.miss) > norm * radius + remainder ||
        length_of(middle.scaled_step()) > determinant * radius + norm * remainder)
      return true;
    // With slopes this steady there is at most one image, and steps by the middle's slopes lead to it.
    if (slope_change * norm > 0.15 * determinant) return false;
    Complex place = cell.centre();
    for (int turn = 0; turn < 60 && length_of(place - cell.centre()) < 1.19 * radius; ++turn) {
      const Local here = local_at(place, cell.at(place));
      const Complex step = here.scaled_step() / here.determinant();
      place -= step;
      if (length_of(step) > 1e-7 * radius + 1e-15 * length_of(place)) continue;
      if (is_in_square(place, cell, half)) keep(place, local_at(place, cell.at(place)).determinant());
      break;
    }
    return true;
  }

  /// Whether a star in the cell pulls every ray further than all the rest could make up for.
  [[nodiscard]] bool is_thrown_clear(const LensCell& cell, const PointMass& star) const {
    const double radius = cell.radius();
    const std::span<const Complex> series = cell.series(0);
    double rest = length_of(local_at(cell.centre(), {series[0]}).miss) +
                  std::max(std::abs(stretch_.x), std::abs(stretch_.y)) * radius;
    for (const Complex& term : series.subspan(1)) rest += length_of(term);
    for (const PointMass& other : cell.near()) {
      const double clearance = length_of(Complex(other.x, other.y) - cell.centre()) - radius;
      if (&other != &star) rest += clearance > 0 ? other.mass / clearance : unlimited;
    }
    return star.mass > rest * (length_of(Complex(star.x, star.y) - cell.centre()) + radius);
  }

  Point stretch_;
  Complex source_;
  double tolerance_;
  std::atomic<bool> is_stuck_ = false;
  std::mutex mutex_;
  Images images_;
};

}  // namespace

std::optional<Images> find_images(Point stretch, std::span<const PointMass> stars, Point source) {
  // Stars in one place are one star, or no square could part them.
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
  const double least_stretch = std::max(std::min(std::abs(stretch.x), std::abs(stretch.y)), 1e-6);
  const double half =
      std::max(reach, std::hypot(source.x, source.y) / least_stretch) + std::sqrt(mass / least_stretch);
  const double einstein_radius =
      distinct.empty() ? 1 : std::sqrt(mass / static_cast<double>(distinct.size()));
  return ImageFinder(stretch, source, einstein_radius).run(distinct, half + einstein_radius);
}

}  // namespace warpglass::microlensing
