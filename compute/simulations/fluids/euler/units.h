// A gas may come in any units, such as those of astronomy, where a density squared is less than any float. So
// the device works in units that suit the gas, and they are put back into all that it shows.
#pragma once

#include "compute/data/snapshot.h"

namespace warpglass::euler {

/// Each unit is a power of two, so that converting rounds nothing. It is 1 where the scene's own unit will
/// do.
struct GasUnits {
  GasUnits() = default;
  /// Chooses units from the longest side, the maximum density, and the maximum pressure or kinetic energy
  /// density.
  GasUnits(double side, double max_density, double max_pressure);

  [[nodiscard]] double pressure() const { return density * speed * speed; }
  [[nodiscard]] double time() const { return length / speed; }
  [[nodiscard]] double acceleration() const { return speed / time(); }
  /// Turns the values of the field with that name from these units into the scene's.
  void to_scene_units(const std::string& field, Size size, Buffer<float>& values) const;
  /// The unit of the field with that name.
  [[nodiscard]] double of(const std::string& field) const;

  double length = 1;
  double density = 1;
  double speed = 1;
};

}  // namespace warpglass::euler
