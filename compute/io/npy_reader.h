// Reads NumPy's .npy files.
#pragma once

#include "compute/formula/lookup.h"

namespace warpglass {

/// Reads a 2D array of floats, integers or booleans, indexed [y][x] with row 0 at the lowest y, as `compute`
/// writes them. Throws InputError, naming the file.
Samples read_npy_grid(const std::string& path);

/// Reads back the numbers of an Array that write_npy wrote, in their order. Throws InputError.
std::vector<float> read_npy_elements(const std::string& path, std::size_t expected_count);

}  // namespace warpglass
