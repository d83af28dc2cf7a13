#pragma once

#include "compute/simulations/astronomy/microlensing/lens_plane.h"
#include "compute/simulations/astronomy/microlensing/tree_kernels.h"

namespace warpglass::microlensing {

/// A quadtree of stars with positive masses, as walk_tree reads it.
std::vector<StarGroup> star_tree(std::vector<PointMass> stars, double opening_angle);

}  // namespace warpglass::microlensing
