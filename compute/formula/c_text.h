#pragma once

#include <string>

#include "compute/formula/formula.h"

namespace warpglass {

/// The formula as a portable C function, `float name(const float* point, GLOBAL const float* constants)`.
/// It is printed from the parsed nodes, so none of the user's text reaches a compiler; and constants
/// are read from memory, so a new value needs no new function.
std::string c_function(const Formula& formula, std::string_view name);

}  // namespace warpglass
