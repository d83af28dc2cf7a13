#pragma once

#include "compute/simulations/fluids/shallow_water/ground.h"
#include "compute/simulations/fluids/shallow_water/side_kernels.h"

namespace warpglass::shallow_water {

/// The water and the land beyond the open, fixed and wave sides, as they start. Each array has a value for
/// each face_index; see open_ghosts for their use.
struct Outside {
  Outside(const Ground& ground, const Basin& basin, double gravity);

  std::vector<SideFace> faces;  ///< With their falls, and no channels yet.
  std::vector<float> state;     ///< Three planes of outside_grid.
  std::vector<float> bed;
  bool moves = false;        ///< It is not at rest, or a tide will reach it.
  double fastest_speed = 0;  ///< Of its waves.

 private:
  void lay_side(const Ground& ground, const Basin& basin, int side);
  /// The two ghosts at one end of an open side's row.
  void lay_end(const Ground& ground, int side, bool is_high);
  void check_rest(const Ground& ground, int side);
};

}  // namespace warpglass::shallow_water
