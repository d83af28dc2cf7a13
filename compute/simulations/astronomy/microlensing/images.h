// All the images of a point source.
#pragma once

#include <optional>

#include "compute/simulations/astronomy/microlensing/lens_plane.h"

namespace warpglass::microlensing {

struct LensImage {
  Point at;
  double magnification;  ///< Negative for a mirrored one, at a saddle.
};

/// Brightest first, for a lens with that linear part and those stars. Nothing if the source is on a caustic,
/// as it is straight behind a single star.
std::optional<std::vector<LensImage>> find_images(Point stretch, std::span<const PointMass> stars,
                                                  Point source);

}  // namespace warpglass::microlensing
