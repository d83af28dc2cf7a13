#pragma once

#include <string>

namespace warpglass {

/// Machine code for sm_`architecture`, from text in the dialect of portable.h. It needs no GPU.
/// NVRTC is large, so it is opened when first needed; throws DeviceError if it is missing.
std::string compile_with_nvrtc(const std::string& source, int architecture);

}  // namespace warpglass
