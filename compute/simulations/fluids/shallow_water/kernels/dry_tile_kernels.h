// Skipping dry land, which cannot change until water reaches it. The grid is cut into tiles, and a stage
// skips each that is dry and has no water at its edges. Each copy of the state has a word of flags for each
// tile.
#pragma once

#include "compute/simulations/fluids/shallow_water/kernels/water_kernels.h"

typedef struct {
  int columns, rows;  ///< Cells in a tile.
  int across, up;     ///< Tiles in the grid.
  int skips;          ///< Zero computes every tile, and keeps no flags.
} Tiling;

enum {
  TILE_WET = 1,
  // The outermost cells on that side have water, which may cross into the next tile.
  TILE_WET_WEST = 2,
  TILE_WET_EAST = 4,
  TILE_WET_SOUTH = 8,
  TILE_WET_NORTH = 16,
  /// The tile may differ from the other copy of the state. Even if it is dry, one more stage must write it.
  TILE_CHANGED = 32
};

__device__ inline int tile_of(Tiling tiling, int x, int y) {
  return y / tiling.rows * tiling.across + x / tiling.columns;
}

/// The flags that a wet cell gives its tile.
__device__ inline unsigned wet_flags(Tiling tiling, int x, int y) {
  return TILE_WET | (x % tiling.columns == 0 ? TILE_WET_WEST : 0) |
         ((x + 1) % tiling.columns == 0 ? TILE_WET_EAST : 0) | (y % tiling.rows == 0 ? TILE_WET_SOUTH : 0) |
         ((y + 1) % tiling.rows == 0 ? TILE_WET_NORTH : 0);
}

/// Marks a cell's tile as wet, for water that arrives through a boundary or from a source.
__device__ inline void wake_tile(Tiling tiling, GLOBAL_MEM unsigned* flags, int x, int y) {
  if (tiling.skips) atomicOr(flags + tile_of(tiling, x, y), wet_flags(tiling, x, y));
}

typedef struct {
  int is_computed;
  unsigned flags;  ///< The output tile's flags, before its wet cells have added theirs.
} TilePlan;

/// What a stage does with the tile in that column and row of tiles, given the flags of its input.
__device__ inline TilePlan plan_tile(Tiling tiling, Stage stage, float rain, GLOBAL_MEM const unsigned* flags,
                                     int column, int row) {
  GLOBAL_MEM const unsigned* tile_flags = flags + row * tiling.across + column;
  const int water_can_move = !tiling.skips || rain != 0.0F || (*tile_flags & TILE_WET) ||
                             (column > 0 && (tile_flags[-1] & TILE_WET_EAST)) ||
                             (column + 1 < tiling.across && (tile_flags[1] & TILE_WET_WEST)) ||
                             (row > 0 && (tile_flags[-tiling.across] & TILE_WET_NORTH)) ||
                             (row + 1 < tiling.up && (tile_flags[tiling.across] & TILE_WET_SOUTH));
  const int was_changed = (*tile_flags & TILE_CHANGED) != 0;
  const TilePlan plan = {water_can_move || was_changed,
                         water_can_move || (was_changed && stage.averages) ? (unsigned)TILE_CHANGED : 0U};
  return plan;
}
