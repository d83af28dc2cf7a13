// The interface that the fast, tree and direct methods share, to shoot rays and count where they land.
#pragma once

#include "compute/simulations/astronomy/microlensing/lens/lens_plane.h"
#include "compute/simulations/astronomy/microlensing/shooting/ray_counts.h"

namespace warpglass::microlensing {

/// One method, prepared for one set of stars. It shoots the lattice in passes, each of which is spread evenly
/// over all of it. Passes decide only the order in which rays are shot, never which rays.
class Shooter {
 public:
  struct TracedRay {
    Point ray;
    Point pixel;
  };

  virtual ~Shooter() = default;

  /// The number of passes, which is a power of four.
  [[nodiscard]] virtual std::int64_t passes() const = 0;
  /// The work of all passes, in ray–star pairs of the direct method or their equivalent.
  [[nodiscard]] virtual double cost() const = 0;
  /// The number of rays that it shoots, without those that it knows will miss the map.
  [[nodiscard]] virtual double rays() const = 0;

  /// The same rays in the same passes, on another device. Any thread may call it, but not on a copy.
  [[nodiscard]] virtual std::unique_ptr<Shooter> copied_to(Device& device) const = 0;

  /// Queues `count` passes from `first` on. `count` is a power of four, and `first` a multiple of it.
  virtual void shoot(std::int64_t first, std::int64_t count, Kernels kernels, RayCounts& counts) = 0;
  /// Returns about `count` rays from all over the lattice, with where the arithmetic of `shoot` lands them.
  [[nodiscard]] virtual std::vector<TracedRay> trace(int count) const = 0;
};

/// Throws InputError if the rays are too many, or too close together for the method's precision.
void require_shootable(const LensSettings& settings, const LensPlane& plane);
/// Prepares the method that the settings choose. Throws InputError.
std::unique_ptr<Shooter> make_shooter(Device& device, const LensSettings& settings, const LensPlane& plane,
                                      std::span<const PointMass> stars);

// make_shooter calls one of these, with only the stars that have mass.
std::unique_ptr<Shooter> make_fast_shooter(Device& device, const LensSettings& settings,
                                           const LensPlane& plane, std::span<const PointMass> stars);
std::unique_ptr<Shooter> make_tree_shooter(Device& device, const LensPlane& plane,
                                           std::vector<PointMass> stars, double opening_angle);
std::unique_ptr<Shooter> make_direct_shooter(Device& device, const LensPlane& plane,
                                             std::span<const PointMass> stars);

/// How far the traced rays land from where a direct sum in double puts them, in pixels. Only rays that land
/// on the map count.
struct DeflectionError {
  double largest = 0;
  double rms = 0;
  int rays = 0;
};
DeflectionError deflection_error(const Shooter& shooter, const LensPlane& plane,
                                 std::span<const PointMass> stars, int rays);

/// A rough speed, in ray–star pairs, for a modest processor of that kind. It may be out by a factor of two.
double pairs_per_millisecond(Processor processor);

}  // namespace warpglass::microlensing
