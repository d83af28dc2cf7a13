#include "compute/simulations/fluids/euler/general_stage.h"

#include "compute/device/launch.h"
#include "compute/numerics/layout.h"
#include "compute/simulations/fluids/euler/general_march.h"

namespace warpglass::euler {

Recipe recipe_for(Block block, const GasProperties& gas, const MethodSettings& method, const GasUnits& units,
                  bool has_obstacles, std::array<Boundary, 4> sides) {
  int reconstruction = RECONSTRUCT_MINMOD;
  if (method.scheme == Scheme::cweno) reconstruction = RECONSTRUCT_CWENO;
  if (method.scheme == Scheme::weno5) reconstruction = RECONSTRUCT_WENO5;
  return {.reconstruction = reconstruction,
          .hllc = gas.flux == Flux::hllc && method.scheme != Scheme::lax_friedrichs ? 1 : 0,
          .has_bodies = has_obstacles || gas.gravity != 0 ? 1 : 0,
          .height_of_cell = static_cast<float>(gas.gravity / units.acceleration() / block.inverse_dz),
          .low_kind = static_cast<int>(sides[2]),
          .high_kind = static_cast<int>(sides[3]),
          .left_kind = static_cast<int>(sides[0]),
          .right_kind = static_cast<int>(sides[1])};
}

void run_general_stage(bool is_tuned, Block block, Gas gas, Recipe recipe, const StageBuffers& buffers) {
  Device& device = buffers.to->device();
#if WARPGLASS_HAS_CUDA
  if (is_tuned && device.backend() == Backend::cuda)
    return march_general_on_cuda(block, gas, recipe, buffers);
#endif
  if (is_tuned) {
    const Strips modelled = general_strips(block, face_reach(recipe.reconstruction) + 1, modelled_wave);
    return logged(nullptr,
                  {"march_layers", modelled.layout, "compute/simulations/fluids/euler/general_march_cpu.cpp"},
                  [&] { march_general_on_cpu(block, gas, recipe, buffers); });
  }
  const auto run = [&]<auto Kernel>() {
    launch<Kernel>(device, {block.columns, block.rows * block.layers}, block, gas, recipe, *buffers.clock,
                   *buffers.first, *buffers.from, *buffers.to);
  };
  if (block.dimensions == 3 && is_plain(recipe)) return run.operator()<plain_block_stage>();
  if (recipe.reconstruction == RECONSTRUCT_MINMOD) return run.operator()<minmod_stage>();
  run.operator()<weno_stage>();
}

void queue_fastest_gas(Block block, Gas gas, const Buffer<float>& state, Buffer<unsigned>& fastest) {
  launch<find_fastest_gas>(state.device(), band_items({block.columns, block.rows * block.layers}), block, gas,
                           state, fastest);
}

}  // namespace warpglass::euler
