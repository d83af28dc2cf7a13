// The tuned shallow-water stages for CUDA and for the CPU, which march up the tiles of the grid.
#pragma once

#include "compute/device/device.h"
#include "compute/device/launch_log.h"
#include "compute/simulations/fluids/shallow_water/kernels/boundary_limit_kernels.h"
#include "compute/simulations/fluids/shallow_water/kernels/dry_tile_kernels.h"
#include "compute/simulations/fluids/shallow_water/kernels/flood_kernels.h"
#include "compute/simulations/fluids/shallow_water/kernels/update_kernels.h"

namespace warpglass::shallow_water {

/// The arguments of one stage. The pointers lead to device memory.
struct MarchJob {
  Grid grid;
  WaterConstants water;
  Stage stage;
  Tiling tiling;
  bool has_sources;          ///< Whether there is friction or rain.
  bool has_boundary_limits;  ///< Whether some side is neither a wall nor periodic.
  const Clock* clock;
  const float* rain;
  const float* from;
  const float* bed;
  const float* friction_map;
  const float* rain_map;
  const float* inflows;
  const unsigned* from_flags;
  float* to;
  unsigned* to_flags;
  float* flood_maps;
  unsigned* max_rate;
};

/// On CUDA a lane owns two columns, and the lanes at the ends of a warp only supply their neighbours.
inline constexpr int warp_tile_columns = 2 * (warp_size - 2);
inline constexpr int cpu_tile_side = 32;

/// The height of a warp's tile. A tile spends two rows' work on its edges, so tall ones waste less. But a
/// small grid must be cut finely, or most of the GPU has nothing to do; and short tiles follow a flood's
/// outline more closely.
inline int warp_tile_rows(Size cells, int sm_count, bool is_nearly_all_wet) {
  constexpr double warps_per_sm = 16;
  // Offsets within a tile have 32 bits.
  const double max_rows = std::min(is_nearly_all_wet ? 48.0 : 16.0, 4e9 / cells.x - 2 * STENCIL_RADIUS);
  const double rows_in_one_wave =
      std::ceil(1.0 * cells.x / warp_tile_columns) * cells.y / (warps_per_sm * sm_count);
  return static_cast<int>(
      std::clamp(std::ceil(rows_in_one_wave / std::ceil(rows_in_one_wave / max_rows)), 2.0, max_rows));
}

/// A block of one warp for each tile.
inline BlockLayout warp_tile_layout(Size cells, int tile_rows) {
  BlockLayout layout = plain_layout(cells, {warp_tile_columns, tile_rows});
  layout.threads = warp_size;
  layout.warp_columns = warp_tile_columns;
  layout.warp_rows = tile_rows;
  return layout;
}

void march_water_on_cuda(Device& device, const MarchJob& job);
void march_water_on_cpu(const MarchJob& job);

}  // namespace warpglass::shallow_water
