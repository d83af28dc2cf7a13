// Portable kernels as text, for the compilers that run inside the program.
#pragma once

#include <string>
#include <string_view>

namespace warpglass {

/// Returns the #include line for whichever *_kernels.h defines that kernel.
std::string source_with(std::string_view kernel);

// Each of the next two returns one self-contained text: `source` with its includes filled in, and a
// __global__ function `run_NAME` for each per-element kernel in it or in a file that it includes directly.
// That function takes the grid's columns and rows in place of the ThreadIndex, since a launch is rounded up
// to whole blocks. For a 3D kernel, the rows are those of all layers, and a third argument gives the rows in
// one layer.

/// Kernels become extern "C", to be found by name, and each begins with `prologue`. If the text defines
/// MIN_BLOCKS_PER_SM, per-element kernels get few enough registers for that many blocks.
std::string cuda_text(std::string_view source, std::string_view prologue = {});

/// The pointers among a kernel's parameters are marked as global, as OpenCL requires.
std::string opencl_text(std::string_view source);

}  // namespace warpglass
