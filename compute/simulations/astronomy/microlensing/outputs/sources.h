// The magnification of an extended source: along a track as a light curve, or everywhere as a convolved map.
#pragma once

#include "compute/simulations/astronomy/microlensing/settings.h"

namespace warpglass::microlensing {

struct Source {
  SourceShape shape;
  double size;  ///< A Gaussian's σ, or a disc's radius.
};

// Both functions give NaN where the source hangs over the map's edge. A Gaussian is taken to reach 3.5σ.

/// The magnification at the middles of `count` equal parts of the track.
std::vector<double> light_curve(const Field& map, Source source, Point from, Point to, int count);
/// The magnification with the source centred on each pixel.
Field convolved(const Field& map, Source source);

}  // namespace warpglass::microlensing
