// The built-in picture: three glossy balls on a tiled floor at sunset.
#pragma once

#include "compute/data/image.h"

namespace warpglass::inpaint {

/// It is ray-traced on the host, so every back end is given the same pixels.
PixelArray render_still_life(Size size);

}  // namespace warpglass::inpaint
