// View-dependent tessellation of Bézier patches, and silhouette refinement of coarse meshes.
#pragma once

#include "compute/core/simulation.h"

namespace warpglass::tessellate {

const SimulationType& simulation_type();

}  // namespace warpglass::tessellate
