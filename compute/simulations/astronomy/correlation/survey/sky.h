// The geometry of the celestial sphere, and the part of it that a survey covers. A direction is a unit
// vector.
#pragma once

#include <numbers>

#include "compute/io/catalogue.h"
#include "compute/simulations/astronomy/correlation/settings.h"

namespace warpglass::correlation {

inline constexpr double degree = std::numbers::pi / 180;

Point3 direction_of(SkyPosition position);
/// The vector need not have length 1.
SkyPosition sky_position_of(Point3 towards);
/// The straight-line distance between two directions that are that many degrees apart, and the reverse.
double chord_of(double degrees);
double degrees_of_chord(double chord);

/// The unit vectors that point west and north on the sky, at one position.
struct Compass {
  explicit Compass(SkyPosition position);

  Point3 west;
  Point3 north;
};

/// The direction that lies `radians` from `centre`, at a bearing east of north, which is in radians too.
Point3 offset_direction(Point3 centre, double radians, double bearing);

/// The narrowest box in RA and Dec that holds all the positions. Its RA may start below zero.
Rectangle bounding_box(std::span<const SkyPosition> positions);

/// A random number strictly between 0 and 1. It has more digits than a float, since a mock's pairs may be a
/// fraction of an arcsecond apart.
double uniform_random(int seed, std::size_t point, unsigned stream);

/// The box or the cap in which points are made.
class Footprint {
 public:
  /// A box that the settings leave open holds all of `catalogue`. Throws InputError.
  Footprint(const CorrelationSettings& settings, std::span<const SkyPosition> catalogue);

  [[nodiscard]] Rectangle box() const { return box_; }
  [[nodiscard]] double steradians() const;
  /// Maps two uniform random numbers to a direction that is uniform over the footprint.
  [[nodiscard]] Point3 at(double first, double second) const;
  [[nodiscard]] bool contains(Point3 direction) const;
  /// The fraction of equal-area cells that hold no point. It is zero if chance could have left
  /// that many empty.
  [[nodiscard]] double empty_fraction(std::span<const Point3> directions) const;

 private:
  [[nodiscard]] Interval sines() const;
  /// The inverse of at().
  [[nodiscard]] Point fractions_of(Point3 direction) const;

  bool is_cap_;
  Rectangle box_;
  Point3 centre_;
  double radius_degrees_;
};

}  // namespace warpglass::correlation
