// The far field: the water and the land that are assumed to lie beyond the edges of the grid.
#pragma once

#include "compute/simulations/fluids/shallow_water/ground.h"
#include "compute/simulations/fluids/shallow_water/kernels/boundary_kernels.h"

namespace warpglass::shallow_water {

/// The initial state beyond the open, fixed and wave sides. Each array has a value for each face_index.
/// open_ghosts shows how they are used.
struct FarField {
  FarField(const Ground& ground, const InitialState& initial, double gravity);

  std::vector<SideFace> faces;  ///< Their drops are set, but not yet their channels.
  std::vector<float> state;     ///< Three planes of far_field_grid.
  std::vector<float> bed;
  /// Whether it must be stepped, since it is not at rest or a tide will reach it.
  bool moves = false;
  double max_wave_speed = 0;

 private:
  void set_up_side(const Ground& ground, const InitialState& initial, int side);
  /// Sets the two ghost cells at one end of an open side's row.
  void set_up_end(const Ground& ground, int side, bool is_high);
  void check_for_motion(const Ground& ground, int side);
};

}  // namespace warpglass::shallow_water
