#pragma once

#include <string>

#include "compute/formula/formula.h"

namespace warpglass {

/// The formula as a portable C function, `float name(const float* point, GLOBAL_MEM const float* constants)`.
/// It is printed from the parsed nodes, so none of the user's text reaches a compiler; and constants
/// are read from memory, so a new value needs no new function.
/// What packed_files gives for it must lie in `constants` too, from `first_of_files` on.
std::string c_function(const Formula& formula, std::string_view name, std::size_t first_of_files = 0);

/// The grids and series that the formula reads, laid out as formula_kernels.h expects.
std::vector<float> packed_files(const Formula& formula);
std::size_t packed_size(const Formula& formula);

}  // namespace warpglass
