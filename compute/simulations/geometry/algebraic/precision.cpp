// The sample rays come from all directions. Rounding errors have a long tail, so a few rays that are a little
// wrong give warning of the rarer ones that would be plainly wrong.
#include "compute/simulations/geometry/algebraic/precision.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "compute/simulations/geometry/algebraic/picture_kernels.h"

namespace warpglass::algebraic {
namespace {

/// Two fractions give a direction, evenly over the sphere.
Point3 direction_of(double height, double turn) {
  const double z = 2 * height - 1;
  const double ring = std::sqrt(1 - z * z);
  return {ring * std::cos(2 * std::numbers::pi * turn), ring * std::sin(2 * std::numbers::pi * turn), z};
}

std::vector<SurfaceRay> sample_rays(const Focus& focus, int count) {
  std::vector<SurfaceRay> rays;
  for (int i = 1; i <= count; ++i) {
    // Multiples of the roots of primes spread more evenly than random numbers do.
    const auto fraction = [i](double prime) { return std::fmod(i * std::sqrt(prime), 1.0); };
    const Point3 along = direction_of(fraction(2), fraction(3));
    const Point3 through = focus.centre + std::min(2 / focus.zoom, 1.0) * std::sqrt(fraction(5)) *
                                              direction_of(fraction(7), fraction(11));
    const auto floats = [](Point3 a) {
      return std::array{static_cast<float>(a.x), static_cast<float>(a.y), static_cast<float>(a.z)};
    };
    rays.push_back(ray_in_ball(floats(through).data(), floats(along).data(), infinity()));
  }
  return rays;
}

}  // namespace

Focus::Focus(Point3 target, double camera_zoom)
    : zoom(std::exp2(std::max(std::ceil(std::log2(camera_zoom) - 0.5), 0.0))) {
  const auto snapped = [this](double coordinate) { return std::round(coordinate * zoom) / zoom; };
  if (zoom > 2) centre = {snapped(target.x), snapped(target.y), snapped(target.z)};
}

PrecisionTrial try_precisions(const SurfaceCode& code, const Focus& focus) {
  const std::vector<SurfaceRay> rays = sample_rays(focus, code.is_polynomial() ? 1024 : 256);
  const CastOptions options = options_for(code, focus.zoom);
  std::vector<SurfaceHit> rough(rays.size());
  std::vector<SurfaceHit> fine(rays.size());
  cast_on_cpu(code, false, Kernels::tuned, options, rays, rough);
  cast_on_cpu(code, true, Kernels::tuned, options, rays, fine);

  // A touch is only placed to within a piece, which is a third of this.
  const float tolerance = options.difference_step / 10;
  std::size_t wrong = 0;
  std::size_t hits = 0;
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const bool both_miss = std::isnan(rough[i].t) && std::isnan(fine[i].t);
    wrong += both_miss || std::abs(rough[i].t - fine[i].t) <= tolerance ? 0 : 1;
    hits += std::isnan(fine[i].t) ? 0 : 1;
  }
  // A term that float32 would lose may make a part too small for any sample to meet.
  const bool is_out_of_range = std::ranges::any_of(code.numbers, [](double number) {
    return number != 0 && std::isfinite(number) && !Interval{1e-30, 1e30}.contains(std::abs(number));
  });
  return {is_out_of_range || 400 * wrong > std::max<std::size_t>(hits, 400), hits > 0};
}

}  // namespace warpglass::algebraic
