#pragma once

#include "compute/data/sketch.h"

namespace warpglass::lessons {

/// A host and a device, going through the steps of the host's program.
void draw_platform(Sketch& sketch, int groups, int multiprocessors, double done);

}  // namespace warpglass::lessons
