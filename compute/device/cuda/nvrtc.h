#pragma once

#include <cstdint>
#include <string>

namespace warpglass {

/// Kernels that write stamps find where to put them in a variable of this name.
enum class Stamps : std::uint8_t { none, written };
inline constexpr const char* stamps_variable = "block_stamps";

/// Machine code for sm_`architecture`, from text in the dialect of portable.h. It needs no GPU.
/// NVRTC is large, so it is opened when first needed; throws DeviceError if it is missing.
std::string compile_with_nvrtc(const std::string& source, int architecture, Stamps stamps = Stamps::none);

}  // namespace warpglass
