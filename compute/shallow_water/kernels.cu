#include "compute/finite_volume/march.cuh"
#include "compute/shallow_water/instrument_kernels.h"
#include "compute/shallow_water/tuned.h"

namespace warpglass {

template struct CudaKernel<water_stage>;
template struct CudaKernel<water_rates>;
template struct CudaKernel<make_wave>;
template struct CudaKernel<drop_water>;
template struct CudaKernel<read_gauges>;
template struct CudaKernel<water_field>;

namespace {

template <bool HasFriction>
struct WaterPhysics {
  Water water;

  __device__ Cell cell(Conserved q) const { return water_cell(water, q); }
  __device__ float wave_speed(Cell cell) const { return water_wave_speed(water, cell); }
  __device__ WaterFlux flux(Cell left, Cell right, float least) const {
    return water_flux(water, left, right, least);
  }

  __device__ Conserved update(Conserved q, Step step, WaterFlux west, WaterFlux east, WaterFlux south,
                              WaterFlux north, Cell slopes_x, Cell slopes_y) const {
    q = water_update(water, q, step, west, east, south, north, slopes_x, slopes_y);
    return HasFriction ? water_slowed(water, q, step.dt) : q;
  }

  __device__ Conserved finish(Grid grid, float* cell, Conserved q) const {
    q = water_settled(water, q);
    store_flow(grid, cell, 0, q);
    return q;
  }
};

}  // namespace

void march_water(Grid grid, Water water, Stage stage, const StageBuffers& buffers) {
  if (water.friction > 0) {
    launch_march(grid, WaterPhysics<true>{water}, stage, buffers);
  } else {
    launch_march(grid, WaterPhysics<false>{water}, stage, buffers);
  }
}

}  // namespace warpglass
