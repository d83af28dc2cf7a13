// Physical units, from the distances or the redshifts of the lens and the source.
#pragma once

#include <optional>

#include "compute/simulations/astronomy/microlensing/settings.h"

namespace warpglass::microlensing {

/// The Einstein radius of one solar mass, in physical units.
struct PhysicalUnits {
  static constexpr double metres_in_au = 1.495978707e11;

  double microarcseconds;
  double metres;  ///< Its length in the source plane.
  double years;   ///< The time that the source takes to cross it.
  // The angular-diameter distances that the above follow from.
  double lens_mpc;
  double source_mpc;
  double between_mpc;
};

/// Explains why the given distances or redshifts do not fix the units. Empty if they do, or if none were
/// given.
std::string missing_distance(const LensSettings& settings);
/// Returns nothing unless the distances or redshifts fix the units.
std::optional<PhysicalUnits> physical_units(const LensSettings& settings);

}  // namespace warpglass::microlensing
