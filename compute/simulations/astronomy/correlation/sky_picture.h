// The picture of one catalogue, in RA and Dec.
#pragma once

#include "compute/simulations/astronomy/correlation/sky.h"

namespace warpglass::correlation {

/// It gives Points, coloured by how crowded they are, and a Field of that density.
class SkyPicture {
 public:
  /// The rectangle that holds all of `points`, with a small margin.
  static Rectangle box_for(std::span<const Direction> points);

  SkyPicture(Device& device, const OutputInfo& info, std::span<const Direction> points, Rectangle box);

  /// The points whose pairs have been counted are lit, and the rest are dim.
  void add_to(Snapshot& snapshot, double counted_fraction) const;

 private:
  Field field_;
  Points points_;
};

}  // namespace warpglass::correlation
