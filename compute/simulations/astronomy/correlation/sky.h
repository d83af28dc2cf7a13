#pragma once

#include <array>

#include "compute/io/catalogue.h"
#include "compute/simulations/astronomy/correlation/settings.h"

namespace warpglass::correlation {

/// A unit vector.
using Direction = std::array<double, 3>;

Direction direction_of(SkyPlace place);
SkyPlace place_of(const Direction& direction);
/// The square of the straight line between two directions that far apart.
double squared_chord(double degrees);

/// The galaxies, and the random points that they are compared with.
struct Sky {
  std::vector<Direction> galaxies;
  std::vector<Direction> randoms;
  std::vector<std::string> notes;
  std::vector<InputReport> inputs;
  bool needs_randoms = false;         ///< Those that were made do not follow the survey, so they give no w.
  double clusters_per_steradian = 0;  ///< Of a mock.
};

/// From the scene's files, or made. Throws InputError.
Sky make_sky(const Device& device, const CorrelationSettings& settings);

/// The narrowest box that holds them all. Its RA may start below zero.
Rectangle box_round(std::span<const SkyPlace> places);

/// The mean of a mock's w(θ) over a bin, on a flat sky.
double expected_correlation(const CorrelationSettings& settings, const Sky& sky, Interval degrees);

}  // namespace warpglass::correlation
