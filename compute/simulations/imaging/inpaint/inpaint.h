// Inpainting: fills the masked pixels of a picture with the smoothest colours that meet the known ones.
#pragma once

#include "compute/core/simulation.h"

namespace warpglass::inpaint {

const SimulationType& simulation_type();

}  // namespace warpglass::inpaint
