#pragma once

#include "compute/microlensing/lens_plane.h"
#include "compute/microlensing/tree_kernels.h"

namespace warpglass {

/// A quadtree of stars with positive masses, as walk_tree reads it.
std::vector<StarGroup> star_tree(std::vector<PointMass> stars, double opening_angle);

}  // namespace warpglass
