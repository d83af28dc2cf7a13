#pragma once

#include "compute/simulations/astronomy/microlensing/shooter.h"

namespace warpglass::microlensing {

std::unique_ptr<Shooter> make_fast_shooter(Device& device, const LensSettings& settings,
                                           const LensPlane& plane, std::span<const PointMass> stars);

}  // namespace warpglass::microlensing
