#pragma once

#include "compute/core/simulation.h"

namespace warpglass::microlensing {

/// FITS, GERLUMPH's two files, and the list of stars.
std::vector<Export> lens_exports();

}  // namespace warpglass::microlensing
