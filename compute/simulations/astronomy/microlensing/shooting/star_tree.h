// The tree of stars that the Barnes–Hut kernels walk.
#pragma once

#include "compute/simulations/astronomy/microlensing/lens/lens_plane.h"
#include "compute/simulations/astronomy/microlensing/shooting/tree_kernels.h"

namespace warpglass::microlensing {

/// Builds a quadtree, in the order that walk_tree reads. Every star must have a positive mass.
std::vector<StarNode> build_star_tree(std::vector<PointMass> stars, double opening_angle);

}  // namespace warpglass::microlensing
