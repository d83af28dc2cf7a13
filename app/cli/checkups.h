// What doctor runs. Each does the real thing on a small scale, checks the result, and says what it found.
// Each throws RunError, with the remedy.
#pragma once

#include "compute/device/device.h"

namespace warpglass {

std::string check_solver(Device& device);
std::string check_formulas(Device& device);
std::string check_encoder();

// These need a current OpenGL context.
std::string check_drawing();
std::string check_interop(Device& device);

}  // namespace warpglass
