// Points on the celestial sphere: the galaxies, and the random catalogue that they are compared with.
#pragma once

#include <array>

#include "compute/io/catalogue.h"
#include "compute/simulations/astronomy/correlation/settings.h"

namespace warpglass::correlation {

/// A unit vector.
using Direction = std::array<double, 3>;

Direction direction_of(SkyPosition position);
SkyPosition sky_position_of(const Direction& direction);
/// The squared straight-line distance between two unit vectors that are that many degrees apart.
double squared_chord(double degrees);

struct Sky {
  std::vector<Direction> galaxies;
  std::vector<Direction> randoms;
  std::vector<std::string> notes;
  std::vector<InputReport> inputs;
  /// The generated randoms do not follow the survey's mask, so they give no w.
  bool needs_randoms = false;
  double clusters_per_steradian = 0;  ///< Zero unless the galaxies are a mock.
};

/// Reads each catalogue from the scene's file, or else generates it. Throws InputError.
Sky make_sky(const Device& device, const CorrelationSettings& settings);

/// The narrowest box in RA and Dec that holds all the positions. Its RA may start below zero.
Rectangle bounding_box(std::span<const SkyPosition> positions);

/// The mean of a mock's w(θ) over a bin, on a flat sky.
double expected_correlation(const CorrelationSettings& settings, const Sky& sky, Interval degrees);

}  // namespace warpglass::correlation
