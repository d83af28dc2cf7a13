#pragma once

#include "compute/finite_volume/stage_buffers.h"
#include "compute/shallow_water/water_kernels.h"

namespace warpglass {

/// The parts of water_stage, for the marching stages to arrange.
/// What most runs leave out is left out of their kernel.
template <bool HasSources, bool IsBalanced>
struct WaterPhysics {
  static constexpr int changed_planes = 3;
  Water water;

  [[nodiscard]] PORTABLE Cell cell(Conserved q) const { return water_cell(water, q); }
  [[nodiscard]] PORTABLE float wave_speed(Cell cell) const { return water_wave_speed(water, cell); }
  [[nodiscard]] PORTABLE WaterFlux flux(Cell left, Cell right, float least) const {
    return water_flux(IsBalanced ? Water{water.gravity} : water, left, right, least);
  }

  [[nodiscard]] PORTABLE Conserved update(Conserved q, Step step, WaterFlux west, WaterFlux east,
                                          WaterFlux south, WaterFlux north, Cell slopes_x,
                                          Cell slopes_y) const {
    q = water_update(water, q, step, west, east, south, north, slopes_x, slopes_y);
    return HasSources ? water_slowed(water, water_rained_on(water, q, step), step.dt) : q;
  }

  PORTABLE Conserved finish(Grid grid, float* cell, Conserved q) const {
    q = water_settled(water, q);
    store_flow(grid, cell, 0, q);
    return q;
  }
};

template <class March>
void with_water_physics(Water water, const March& march) {
  if (water.least_step > 0) return march(WaterPhysics<true, false>{water});
  if (water.friction > 0 || water.rain > 0) return march(WaterPhysics<true, true>{water});
  march(WaterPhysics<false, true>{water});
}

void march_water_on_cuda(Grid grid, Water water, Stage stage, const StageBuffers& buffers);
void march_water_on_cpu(Grid grid, Water water, Stage stage, const StageBuffers& buffers);

}  // namespace warpglass
