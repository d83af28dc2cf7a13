// Solves the lens equation for all the micro-images of a point source.
#pragma once

#include <optional>

#include "compute/simulations/astronomy/microlensing/lens/lens_plane.h"

namespace warpglass::microlensing {

struct LensImage {
  Point at;
  double magnification;  ///< Negative for an image of odd parity, which lies at a saddle.
};

/// The images, brightest first. `jacobian` is the diagonal of the lens equation's linear part. Returns
/// nothing if the source is on a caustic, as it is when straight behind a single star.
std::optional<std::vector<LensImage>> find_images(Point jacobian, std::span<const PointMass> stars,
                                                  Point source);

}  // namespace warpglass::microlensing
