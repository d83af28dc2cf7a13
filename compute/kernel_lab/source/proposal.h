// Guesses buffers and a launch for a kernel, from its signature and from how its body uses threads.
#pragma once

#include "compute/kernel_lab/source/signatures.h"

namespace warpglass::kernel_lab {

struct Proposal {
  std::string kernel;
  std::optional<int> n;  ///< If set, the buffers and the launch use a constant n, and this is its value.
  std::string buffers;
  std::string launch;
};

/// With `has_slider`, sizes are written in terms of a constant n. Otherwise they are plain numbers.
Proposal propose(const Source& source, const KernelSignature& kernel, bool has_slider);

}  // namespace warpglass::kernel_lab
