// Finds a frame that belongs to the instrument, such as the black round a microscope's field of view.
#pragma once

#include "compute/simulations/imaging/register/transform.h"

namespace warpglass::registration {

/// If two pictures of that size have a flat border with one outline, sets it to NaN in both and returns true.
/// Their levels run from 0 to 1.
bool leave_out_shared_frame(Size size, std::vector<float>& fixed, std::vector<float>& moving);

}  // namespace warpglass::registration
