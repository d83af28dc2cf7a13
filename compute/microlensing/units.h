#pragma once

#include <optional>

#include "compute/microlensing/settings.h"

namespace warpglass {

/// What one Einstein radius of a Sun comes to.
struct PhysicalUnits {
  static constexpr double metres_in_au = 1.495978707e11;

  double microarcseconds;
  double metres;  ///< At the source.
  double years;   ///< For the source to cross it.
};

/// Nothing unless the source lies beyond the lens.
std::optional<PhysicalUnits> physical_units(const LensSettings& settings);

}  // namespace warpglass
