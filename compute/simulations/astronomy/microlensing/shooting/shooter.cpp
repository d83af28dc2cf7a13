// Checks that a lattice of rays can be shot, chooses the method, and measures a method's error.
#include "compute/simulations/astronomy/microlensing/shooting/shooter.h"

#include <cmath>

#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/device/cpu/loops.h"

namespace warpglass::microlensing {

void require_shootable(const LensSettings& settings, const LensPlane& plane) {
  const double longest = std::max(plane.columns, plane.rows);
  // Beyond these counts, neighbouring rays' positions round to the same number.
  const bool is_fast = settings.method == LensMethod::fast;
  if (longest > (is_fast ? 0x1p44 : 0x1p24)) {
    throw InputError(
        settings.zoom > 1 ? "zoom" : "rays",
        formatted("{:.3g} rays in a row are closer than {} resolves; use {}less zoom, fewer rays or "
                  "pixels, or a smaller margin",
                  longest, is_fast ? "double" : "float32", is_fast ? "" : "the fast method, "));
  }
  if (const double rays = plane.rays() / (settings.zoom * settings.zoom); rays > 1e15)
    throw InputError("rays", formatted("this map needs {:.3g} rays, and the most is 1e15", rays));
}

std::unique_ptr<Shooter> make_shooter(Device& device, const LensSettings& settings, const LensPlane& plane,
                                      std::span<const PointMass> stars) {
  std::vector<PointMass> heavy;
  heavy.reserve(stars.size());
  std::ranges::copy_if(stars, std::back_inserter(heavy), [](const PointMass& star) { return star.mass > 0; });
  if (settings.method == LensMethod::fast) return make_fast_shooter(device, settings, plane, heavy);
  if (settings.method == LensMethod::tree)
    return make_tree_shooter(device, plane, std::move(heavy), settings.opening_angle);
  return make_direct_shooter(device, plane, heavy);
}

DeflectionError deflection_error(const Shooter& shooter, const LensPlane& plane,
                                 std::span<const PointMass> stars, int rays) {
  const Interval side{0, static_cast<double>(plane.pixels)};
  std::vector<Shooter::TracedRay> traced = shooter.trace(rays);
  std::erase_if(traced,
                [&](const Shooter::TracedRay& each) { return !Rectangle{side, side}.contains(each.pixel); });
  std::vector<double> errors(traced.size());
  cpu::parallel_for(traced.size(), 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Point exact = plane.in_pixels(plane.source_of(traced[i].ray, stars));
      errors[i] = std::hypot(traced[i].pixel.x - exact.x, traced[i].pixel.y - exact.y);
    }
  });
  DeflectionError error{.rays = static_cast<int>(errors.size())};
  for (const double distance : errors) {
    error.largest = std::max(error.largest, distance);
    error.rms += distance * distance / error.rays;
  }
  error.rms = std::sqrt(error.rms);
  return error;
}

double pairs_per_millisecond(Processor processor) {
  if (processor == Processor::cpu) return 1e7;
  return processor == Processor::integrated_gpu ? 1e8 : 1e9;
}

}  // namespace warpglass::microlensing
