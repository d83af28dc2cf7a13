#include "compute/euler/instrument_kernels.h"
#include "compute/euler/tuned.h"
#include "compute/finite_volume/march.cuh"

namespace warpglass {

template struct CudaKernel<gas_stage>;
template struct CudaKernel<gas_rates>;
template struct CudaKernel<heat_gas>;
template struct CudaKernel<gas_field>;
template struct CudaKernel<gas_gradient_field>;

namespace {

struct GasPhysics {
  Gas gas;

  __device__ Cell cell(Conserved q) const { return gas_cell(gas, q); }
  __device__ float wave_speed(Cell cell) const { return sound_speed(gas, cell); }
  __device__ GasFlux flux(Cell left, Cell right, float least) const {
    return gas_flux(gas, left, right, least);
  }

  __device__ Conserved update(Conserved q, Step step, GasFlux west, GasFlux east, GasFlux south,
                              GasFlux north, Cell /*slopes_x*/, Cell /*slopes_y*/) const {
    return gas_update(gas, q, step, west, east, south, north);
  }

  __device__ static Conserved finish(Grid grid, float* cell, Conserved q) {
    store(grid, cell, 0, q);
    return q;
  }
};

}  // namespace

void march_gas(Grid grid, Gas gas, Stage stage, const StageBuffers& buffers) {
  launch_march(grid, GasPhysics{gas}, stage, buffers);
}

}  // namespace warpglass
