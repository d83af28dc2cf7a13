#pragma once

#include "compute/simulations/astronomy/microlensing/lens_plane.h"
#include "compute/simulations/astronomy/microlensing/ray_counts.h"

namespace warpglass::microlensing {

/// One method, made ready for one set of stars. It shoots the lattice in passes, each of which is spread
/// evenly over the whole of it. They decide only the order in which rays are shot, never which.
class Shooter {
 public:
  struct Traced {
    Point ray;
    Point pixel;
  };

  virtual ~Shooter() = default;

  /// A power of four.
  [[nodiscard]] virtual std::int64_t passes() const = 0;
  /// Of all passes, in direct ray–star pairs or their like.
  [[nodiscard]] virtual double cost() const = 0;
  /// Those that it really shoots.
  [[nodiscard]] virtual double rays() const = 0;

  /// `count` is a power of four, and `first` a multiple of it.
  virtual void shoot(std::int64_t first, std::int64_t count, Kernels kernels, RayCounts& counts) = 0;
  /// About `count` rays from all over the lattice, by the same arithmetic.
  [[nodiscard]] virtual std::vector<Traced> trace(int count) const = 0;
};

/// These throw InputError.
void require_shootable(const LensSettings& settings, const LensPlane& plane);
std::unique_ptr<Shooter> make_shooter(Device& device, const LensSettings& settings, const LensPlane& plane,
                                      std::span<const PointMass> stars);

/// How far from a direct sum in double the traced rays land, in pixels. Only those on the map count.
struct DeflectionError {
  double largest = 0;
  double rms = 0;
  int rays = 0;
};
DeflectionError deflection_error(const Shooter& shooter, const LensPlane& plane,
                                 std::span<const PointMass> stars, int rays);

/// A millisecond or two of work, in ray–star pairs, on a modest processor of that kind.
double pairs_in_a_moment(Processor processor);

}  // namespace warpglass::microlensing
