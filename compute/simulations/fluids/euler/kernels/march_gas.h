// The tuned stages of the gas, for CUDA and for the CPU. Each marches through the grid, and computes every
// face and every flux only once.
#pragma once

#include "compute/numerics/finite_volume/stage_buffers.h"
#include "compute/numerics/finite_volume/strips.h"
#include "compute/simulations/fluids/euler/kernels/general_kernels.h"

namespace warpglass::euler {

/// The warps in a block of the general CUDA kernel.
inline constexpr int warps_2d = 4;
inline constexpr int warps_3d = 8;

/// The rows of a 2D grid are the layers of its Grid3D.
inline Strips general_strips(Grid3D grid, int radius, int wave_blocks) {
  return grid.dimensions == 3
             ? strips_3d({grid.columns, grid.rows, grid.layers}, radius, warps_3d, wave_blocks)
             : strips_2d({grid.columns, grid.layers}, radius, warps_2d, wave_blocks);
}

inline bool is_plain(StageConfig config) {
  return config.reconstruction == RECONSTRUCT_MINMOD && config.hllc == 0 && config.has_solids_or_gravity == 0;
}

/// How many cells away the reconstruction of a cell's faces reads. A stage reads one cell further.
__host__ __device__ constexpr int reconstruction_radius(int reconstruction) {
  return reconstruction == RECONSTRUCT_MINMOD ? 1 : 2;
}

/// The tuned general stage. In 3D the CUDA kernel reads no ghost cells on the left and right, except at a
/// fixed side.
void march_general_on_cuda(Grid3D grid, Gas gas, StageConfig config, const StageBuffers& buffers);
void march_general_on_cpu(Grid3D grid, Gas gas, StageConfig config, const StageBuffers& buffers);

/// The parts of gas_stage, for finite_volume/march.cuh and march_cpu.h to arrange.
struct GasPhysics {
  static constexpr int changed_planes = 4;
  Gas gas;

  [[nodiscard]] __device__ inline Primitive primitive(Conserved q) const { return to_primitive(gas, q); }
  [[nodiscard]] __device__ inline float wave_speed(Primitive cell) const { return sound_speed(gas, cell); }
  [[nodiscard]] __device__ inline GasFlux flux(Primitive left, Primitive right, float min_speed) const {
    return gas_flux(gas, left, right, min_speed);
  }
  [[nodiscard]] __device__ inline Conserved update(Conserved q, Step step, GasFlux west, GasFlux east,
                                                   GasFlux south, GasFlux north, Primitive /*slopes_x*/,
                                                   Primitive /*slopes_y*/) const {
    return gas_update(q, step, west, east, south, north);
  }
  static __device__ inline Conserved finish(Grid grid, float* cell, Conserved q) {
    q = with_energy_floor(q);
    store(grid, cell, 0, q);
    return q;
  }
};

/// The tuned stage of the plain 2D scheme.
void march_gas_on_cuda(Grid grid, Gas gas, Stage stage, const StageBuffers& buffers);
void march_gas_on_cpu(Grid grid, Gas gas, Stage stage, const StageBuffers& buffers);

}  // namespace warpglass::euler
