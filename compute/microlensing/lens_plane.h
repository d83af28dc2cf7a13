#pragma once

#include "compute/microlensing/lens_kernels.h"
#include "compute/microlensing/settings.h"

namespace warpglass {

/// The stars, and the rectangle through which rays are shot at them.
struct LensPlane {
  /// Throws InputError. `device` is only asked whether the stars will fit.
  LensPlane(const Device& device, const LensSettings& settings, const Definitions& definitions);

  /// The lattice of rays, in passes of about `pairs_per_pass` ray–star pairs. The tiling decides only
  /// the order in which rays are shot, never which.
  [[nodiscard]] Shooting shooting(const LensSettings& settings, double pairs_per_pass) const;

  Point half_sides;
  bool capped = false;  ///< The rectangle is smaller than the lens calls for.
  bool random = false;
  std::vector<Star> stars;
};

}  // namespace warpglass
