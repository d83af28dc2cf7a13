// The camera as the kernels need it, and as lines to draw.
#pragma once

#include "compute/data/viewpoint.h"
#include "compute/simulations/geometry/tessellate/level_kernels.h"
#include "compute/simulations/geometry/tessellate/network.h"

namespace warpglass::tessellate {

/// `reach` is how far the model reaches from the frame's centre, in its units. That decides how much floats
/// round.
LevelCamera level_camera(const Viewpoint& viewpoint, const Frame& frame, double reach, double pixel_error);

/// The pyramid that the camera sees, from its eye to behind the model.
Shapes frustum_lines(const Viewpoint& viewpoint, const Frame& frame);

}  // namespace warpglass::tessellate
