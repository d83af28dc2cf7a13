// Which pixels are unknown: those of a mask's file, of damage done on purpose, and of the mouse's strokes.
#pragma once

#include "compute/core/strokes.h"
#include "compute/numerics/multigrid/laplacian_kernels.h"
#include "compute/simulations/imaging/inpaint/settings.h"

namespace warpglass::inpaint {

/// A mask is one plane in the multigrid's layout, with 1 where a pixel is unknown. This one has the file's
/// pixels and the damage. Throws InputError.
Buffer<float> base_mask(Device& device, GridLevel level, const InpaintSettings& settings,
                        std::vector<InputReport>& reports);

/// Widens a copy of `base` by that many pixels, and draws the strokes on it.
Buffer<float> painted_mask(const Buffer<float>& base, GridLevel level, int widen,
                           std::span<const BrushStroke> strokes);

}  // namespace warpglass::inpaint
