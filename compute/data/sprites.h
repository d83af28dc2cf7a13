#pragma once

#include "compute/data/snapshot.h"

namespace warpglass {

/// Points of light, which are drawn in place of the field that has them. Its values are then the same on a
/// grid, for measuring and for files.
struct Sprites {
  /// First, for each point, its place and its value. Then for each trail, the places where that point was,
  /// latest first. A place is three shares of a box whose floor is the field's extent.
  Field numbers;
  int count = 0;
  int lit = 0;     ///< The points after these are dim.
  int trails = 0;  ///< Of the first points.
  int trail_length = 0;
  bool is_flat = false;  ///< They lie in a plane, and not in a cube.
};

/// As a field, so that they reach the screen as any other does. `info` must be theirs alone.
Field sprite_numbers(Device& device, const FieldInfo& info, std::vector<float> numbers);

}  // namespace warpglass
