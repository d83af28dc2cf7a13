#pragma once

#include "compute/simulations/astronomy/correlation/sky.h"

namespace warpglass::correlation {

/// One catalogue in RA and Dec: its points as sprites, coloured by how crowded they are; and that on a grid.
class SkyPicture {
 public:
  SkyPicture(Device& device, const FieldInfo& info, const FieldInfo& sprite_info,
             std::span<const Direction> points, Rectangle box);

  /// The box that holds both catalogues, with a margin.
  static Rectangle box_for(std::span<const Direction> points);

  /// The first `share` of the points are lit.
  [[nodiscard]] Field field(double fraction) const;

 private:
  Field field_;
};

}  // namespace warpglass::correlation
