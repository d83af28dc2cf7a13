// What is drawn over the two planes.
#pragma once

#include "compute/simulations/astronomy/microlensing/outputs.h"

namespace warpglass::microlensing {

Shapes marks_on_map(const LensMoment& moment, Rectangle extent, bool shows_source);
Shapes marks_on_image_plane(const LensMoment& moment, const ImagePlane& plane,
                            std::span<const LensImage> images);

}  // namespace warpglass::microlensing
