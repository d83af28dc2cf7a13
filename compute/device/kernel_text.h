// Portable kernels as text, for the compilers that run inside the program.
#pragma once

#include <string>
#include <string_view>

namespace warpglass {

/// The line that includes whichever *_kernels.h defines that kernel.
std::string source_with(std::string_view kernel);

/// One self-contained text: `source` with its includes filled in, and an entry point `run_NAME` for each
/// kernel in it or in a file that it includes directly. An entry point takes the launch's columns and rows in
/// place of the Item, since a launch is rounded up to whole groups. If the text defines
/// BLOCKS_ON_A_PROCESSOR, CUDA gives its kernels few enough registers for that many blocks.
std::string whole_text(std::string_view source);

}  // namespace warpglass
