// The tuned stages, which march up the tiles of the grid.
#pragma once

#include "compute/device/device.h"
#include "compute/device/launch_log.h"
#include "compute/simulations/fluids/shallow_water/dry_tile_kernels.h"
#include "compute/simulations/fluids/shallow_water/flood_kernels.h"

namespace warpglass::shallow_water {

/// One stage. The pointers are the device's.
struct MarchJob {
  Grid grid;
  Water water;
  Stage stage;
  Tiling tiling;
  bool has_sources;      ///< Friction or rain.
  bool has_side_limits;  ///< Some side is neither a wall nor periodic.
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
  unsigned* fastest;
};

/// On CUDA a lane owns two columns, and the lanes at the ends of a warp only supply their neighbours.
inline constexpr int warp_tile_columns = 2 * (warp_size - 2);
inline constexpr int cpu_tile_side = 32;

/// A tile spends two rows' work on its edges, so tall ones waste less. But a small grid must be cut finely,
/// or most of the GPU has nothing to do; and short tiles follow a flood's outline more closely.
inline int warp_tile_rows(Size cells, int multiprocessors, bool is_nearly_all_wet) {
  constexpr double warps_on_multiprocessor = 16;
  // Offsets within a tile have 32 bits.
  const double tallest = std::min(is_nearly_all_wet ? 48.0 : 16.0, 4e9 / cells.x - 2 * REACH);
  const double rows_in_one_wave =
      std::ceil(1.0 * cells.x / warp_tile_columns) * cells.y / (warps_on_multiprocessor * multiprocessors);
  return static_cast<int>(
      std::clamp(std::ceil(rows_in_one_wave / std::ceil(rows_in_one_wave / tallest)), 2.0, tallest));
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
