// A gas may come in any units, such as those of astronomy, where a density squared is less than any float. So
// the device works in units that suit the gas, and they are put back into all that it shows.
#pragma once

#include "compute/data/snapshot.h"

namespace warpglass::euler {

/// Each is a power of two, which rounds nothing; and 1 where the scene's own unit will do.
struct GasUnits {
  GasUnits() = default;
  /// From the longest side, the greatest density, and the greatest pressure or kinetic energy density.
  GasUnits(double side, double greatest_density, double greatest_pressure);

  [[nodiscard]] double pressure() const { return density * speed * speed; }
  [[nodiscard]] double time() const { return length / speed; }
  [[nodiscard]] double acceleration() const { return speed / time(); }
  /// Turns the values of the field with that name from these units into the scene's.
  void restore(const std::string& field, Size items, Buffer<float>& values) const;
  [[nodiscard]] double of(const std::string& field) const;

  double length = 1;
  double density = 1;
  double speed = 1;
};

}  // namespace warpglass::euler
