// The built-in meshes, which are generated with as many triangles as are asked for.
#pragma once

#include "compute/io/meshes/mesh_file.h"
#include "compute/simulations/geometry/simplify/settings.h"

namespace warpglass::simplify {

/// It has roughly that many triangles.
TriangleMesh generate_model(Model model, int triangles);

}  // namespace warpglass::simplify
