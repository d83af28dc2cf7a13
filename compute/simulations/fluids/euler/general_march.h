// The tuned stages for general_kernels.h. Both march along z, and compute each face and each flux once.
#pragma once

#include "compute/numerics/finite_volume/stage_buffers.h"
#include "compute/numerics/finite_volume/strips.h"
#include "compute/simulations/fluids/euler/general_kernels.h"

namespace warpglass::euler {

/// In a block of the CUDA kernel.
inline constexpr int flat_warps = 4;
inline constexpr int solid_warps = 8;

/// A flat grid's rows are its layers.
inline Strips general_strips(Block block, int reach, int wave) {
  return block.dimensions == 3
             ? solid_strips({block.columns, block.rows, block.layers}, reach, solid_warps, wave)
             : flat_strips({block.columns, block.layers}, reach, flat_warps, wave);
}

inline bool is_plain(Recipe recipe) {
  return recipe.reconstruction == RECONSTRUCT_MINMOD && recipe.hllc == 0 && recipe.has_bodies == 0;
}

/// How far from a cell its faces look. A stage looks one cell further.
__device__ inline constexpr int face_reach(int reconstruction) {
  return reconstruction == RECONSTRUCT_MINMOD ? 1 : 2;
}

/// In 3D it needs no ghosts on the left and right, but for fixed ones.
void march_general_on_cuda(Block block, Gas gas, Recipe recipe, const StageBuffers& buffers);
void march_general_on_cpu(Block block, Gas gas, Recipe recipe, const StageBuffers& buffers);

}  // namespace warpglass::euler
