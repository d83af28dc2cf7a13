// Compiles CUDA text while the program runs, with NVIDIA's run-time compiler.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace warpglass {

struct NvrtcJob {
  /// Each file's name and text. The first is compiled, and the rest are headers that it may include.
  std::vector<std::pair<std::string, std::string>> files;
  std::vector<std::string> options;
  std::vector<std::string> name_expressions;  ///< Kernels whose mangled names are wanted.
};

struct NvrtcOutput {
  bool has_compiled = false;
  std::string log;
  std::string code;  ///< Machine code if the options name a real architecture, and otherwise PTX.
  std::vector<std::string> lowered_names;
  std::string ptx;  ///< What the machine code was made from, if there is any.
};

/// NVRTC is large, so it is opened when first needed. Throws DeviceError if it is missing, or fails for a
/// reason other than the text.
NvrtcOutput run_nvrtc(const NvrtcJob& job);
/// The folder of the CUDA headers that came with NVRTC.
std::string nvrtc_header_folder();

/// With Stamps::written, each block records when it ran, in the array that `stamps_variable` points to.
enum class Stamps : std::uint8_t { none, written };
inline constexpr const char* stamps_variable = "block_stamps";

/// Returns machine code for sm_`architecture`, from text in the dialect of portable.h. It needs no GPU.
/// Throws CompileError if the text is wrong.
std::string compile_with_nvrtc(const std::string& source, int architecture, Stamps stamps = Stamps::none);

}  // namespace warpglass
