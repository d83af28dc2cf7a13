// What a source of some size sees of a map.
#pragma once

#include "compute/simulations/astronomy/microlensing/settings.h"

namespace warpglass::microlensing {

struct Source {
  SourceShape shape;
  double size;  ///< A Gaussian's σ, or a disc's radius.
};

// Both give NaN where the source hangs over the map's edge: a Gaussian, by 3.5σ.

/// At `count` places: the middles of equal parts of the track.
std::vector<double> light_curve(const Field& map, Source source, Point from, Point to, int count);
/// With the source at each pixel.
Field convolved(const Field& map, Source source);

}  // namespace warpglass::microlensing
