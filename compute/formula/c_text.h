// Turns a formula into kernel source, for NVRTC or OpenCL to compile.
#pragma once

#include <string>

#include "compute/formula/formula.h"

namespace warpglass {

/// Returns the formula as a portable C function, `float name(const float* point, GLOBAL_MEM const float*
/// constants)`. It is printed from the parsed nodes, so none of the user's text reaches a compiler. Constants
/// are read from memory, so a new value needs no recompiling. The caller must also put packed_files() in
/// `constants`, starting at `files_offset`.
std::string c_function(const Formula& formula, std::string_view name, std::size_t files_offset = 0);

/// The grids and series that the formula reads, laid out as formula_kernels.h expects.
std::vector<float> packed_files(const Formula& formula);
std::size_t packed_size(const Formula& formula);

}  // namespace warpglass
