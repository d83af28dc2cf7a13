// Physical units, from the distances or the redshifts of the lens and the source.
#pragma once

#include <optional>

#include "compute/simulations/astronomy/microlensing/settings.h"

namespace warpglass::microlensing {

/// What one Einstein radius of a Sun comes to.
struct PhysicalUnits {
  static constexpr double metres_in_au = 1.495978707e11;

  double microarcseconds;
  double metres;  ///< At the source.
  double years;   ///< For the source to cross it.
  // The angular-diameter distances that they follow from.
  double lens_mpc;
  double source_mpc;
  double between_mpc;
};

/// Why the distances or redshifts that were given do not fix the units. Empty if they do, or there are none.
std::string missing_distance(const LensSettings& settings);
/// Nothing unless they are fixed.
std::optional<PhysicalUnits> physical_units(const LensSettings& settings);

}  // namespace warpglass::microlensing
