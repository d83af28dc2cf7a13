// The two methods in which each ray finds its own deflection.
#pragma once

#include "compute/simulations/astronomy/microlensing/shooter.h"

namespace warpglass::microlensing {

std::unique_ptr<Shooter> make_direct_shooter(Device& device, const LensPlane& plane,
                                             std::span<const PointMass> stars);
std::unique_ptr<Shooter> make_tree_shooter(Device& device, const LensPlane& plane,
                                           std::vector<PointMass> stars, double opening_angle);

}  // namespace warpglass::microlensing
