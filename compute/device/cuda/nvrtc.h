// Compiles CUDA text while the program runs, with NVIDIA's run-time compiler.
#pragma once

#include <cstdint>
#include <string>

namespace warpglass {

/// With Stamps::written, each block records when it ran, in the array that `stamps_variable` points to.
enum class Stamps : std::uint8_t { none, written };
inline constexpr const char* stamps_variable = "block_stamps";

/// Returns machine code for sm_`architecture`, from text in the dialect of portable.h. It needs no GPU.
/// Throws CompileError if the text is wrong. NVRTC is large, so it is opened when first needed; if it is
/// missing, this throws DeviceError.
std::string compile_with_nvrtc(const std::string& source, int architecture, Stamps stamps = Stamps::none);

}  // namespace warpglass
