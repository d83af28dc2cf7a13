// The tuned grid search for four or five dimensions. It is compiled at run time, with a TILE of up to 8.
//
// This is register tiling: a thread holds a tile of v and w in registers, and steps along z. Whatever the
// formula, the compiler then computes terms that depend on only some axes once for a whole row, tile or
// chunk. Three minima for each evaluation (along z, v and w) are enough for all ten maps, and memory is
// touched only a row at a time. If v and w are not mapped, one minimum is enough, and the compiler drops the
// others.
#pragma once

#include "compute/simulations/minimise/brute_force/grid_search_kernels.h"

enum { MAPS_V = MAPPED_AXES > 3, MAPS_W = MAPPED_AXES > 4 };
enum { TILE_V = TILE, TILE_W = DIMENSION > 4 ? TILE : 1 };

/// A tile's lowest value at each v, and at each w.
typedef struct {
  float by_v[TILE_V], by_w[TILE_W];
} TileMinima;

__device__ inline void add_to_minima(TileMinima* minima, int i, int j, float value) {
  minima->by_v[i] = j == 0 ? value : min_of(minima->by_v[i], value);
  minima->by_w[j] = i == 0 ? value : min_of(minima->by_w[j], value);
}

__device__ inline float lowest_of(const TileMinima* minima) {
  float lowest = minima->by_w[0];
  UNROLL
  for (int j = 1; j < TILE_W; ++j) lowest = min_of(lowest, minima->by_w[j]);
  return lowest;
}

/// Does atomic_min_float_if_lower for each value. All the loads come before any atomic, so that their
/// latencies overlap.
__device__ inline void atomic_min_row(GLOBAL_MEM float* row, int stride, const float* values, int count) {
  float stored[TILE];
  UNROLL
  for (int i = 0; i < count; ++i) stored[i] = row[i * stride];
  UNROLL
  for (int i = 0; i < count; ++i) {
    if (values[i] < stored[i]) atomic_min_float(row + i * stride, values[i]);
  }
}

/// Projects a tile onto the maps of v and of w against `axis`, which is x or y.
__device__ inline void project_minima(Projections maps, ThreadChunk chunk, int axis, int index,
                                      const TileMinima* minima, GLOBAL_MEM float* cells) {
  if (MAPS_V)
    atomic_min_row(cells + cell_of(maps, axis, index, 3, chunk.v), maps.pitch[axis], minima->by_v, TILE_V);
  if (MAPS_W)
    atomic_min_row(cells + cell_of(maps, axis, index, 4, chunk.w), maps.pitch[axis], minima->by_w, TILE_W);
}

/// The current values of the cells that one step along z could lower. They are loaded before the step's
/// arithmetic, which hides the latency.
typedef struct {
  TileMinima minima;
  float xz, yz, voxel;
} StoredMinima;

__device__ inline void load_row(GLOBAL_MEM const float* row, int count, float* values) {
  UNROLL
  for (int i = 0; i + 4 <= count; i += 4) {
    const float4 four = *(GLOBAL_MEM const float4*)(row + i);
    values[i] = four.x;
    values[i + 1] = four.y;
    values[i + 2] = four.z;
    values[i + 3] = four.w;
  }
}

__device__ inline StoredMinima load_stored(Projections maps, ThreadChunk chunk, int z,
                                           GLOBAL_MEM const float* cells) {
  StoredMinima stored;
  if (MAPS_V) load_row(cells + cell_of(maps, 2, z, 3, chunk.v), TILE_V, stored.minima.by_v);
  if (MAPS_W) load_row(cells + cell_of(maps, 2, z, 4, chunk.w), TILE_W, stored.minima.by_w);
  stored.xz = cells[cell_of(maps, 0, chunk.x, 2, z)];
  stored.yz = cells[cell_of(maps, 1, chunk.y, 2, z)];
  stored.voxel = cells[voxel_of(maps, chunk.x, chunk.y, z)];
  return stored;
}

/// Updates the maps that have z as an axis. Once a search is under way, few steps lower any cell, so most
/// return early.
__device__ inline void project_step(Projections maps, ThreadChunk chunk, int z, const TileMinima* minima,
                                    const StoredMinima* stored, GLOBAL_MEM float* cells) {
  const float lowest = lowest_of(minima);
  int lowers_v_or_w = 0;
  UNROLL
  for (int i = 0; i < TILE_V && MAPS_V; ++i) lowers_v_or_w |= minima->by_v[i] < stored->minima.by_v[i];
  UNROLL
  for (int j = 0; j < TILE_W && MAPS_W; ++j) lowers_v_or_w |= minima->by_w[j] < stored->minima.by_w[j];
  if (!(lowers_v_or_w | (lowest < max_of(max_of(stored->xz, stored->yz), stored->voxel)))) return;
  if (lowest < stored->xz) atomic_min_float(cells + cell_of(maps, 0, chunk.x, 2, z), lowest);
  if (lowest < stored->yz) atomic_min_float(cells + cell_of(maps, 1, chunk.y, 2, z), lowest);
  if (lowest < stored->voxel) atomic_min_float(cells + voxel_of(maps, chunk.x, chunk.y, z), lowest);
  if (!lowers_v_or_w) return;
  UNROLL
  for (int i = 0; i < TILE_V; ++i) {
    if (minima->by_v[i] < stored->minima.by_v[i])
      atomic_min_float(cells + cell_of(maps, 2, z, 3, chunk.v + i), minima->by_v[i]);
  }
  UNROLL
  for (int j = 0; j < TILE_W && MAPS_W; ++j) {
    if (minima->by_w[j] < stored->minima.by_w[j])
      atomic_min_float(cells + cell_of(maps, 2, z, 4, chunk.w + j), minima->by_w[j]);
  }
}

/// Updates the maps of v and of w against x, y and each other. `tile` holds the chunk's lowest value at each
/// v and w.
__device__ inline void project_chunk(Projections maps, ThreadChunk chunk, const float* tile,
                                     GLOBAL_MEM float* cells) {
  TileMinima minima;
  UNROLL
  for (int i = 0; i < TILE_V; ++i) {
    UNROLL
    for (int j = 0; j < TILE_W; ++j) add_to_minima(&minima, i, j, tile[i * TILE_W + j]);
    if (MAPS_W)
      atomic_min_row(cells + cell_of(maps, 3, chunk.v + i, 4, chunk.w), maps.pitch[3], tile + i * TILE_W,
                     TILE_W);
  }
  project_minima(maps, chunk, 0, chunk.x, &minima, cells);
  project_minima(maps, chunk, 1, chunk.y, &minima, cells);
}

/// Searches one thread's chunk. Unless `tests_each` is set, it gives up and returns 0 at the first sign of a
/// value that is not finite. The sign is a sum of the values' products in pairs, which any NaN or infinity
/// spoils. It costs half an instruction a node, where testing and counting each value would cost three.
__device__ inline int search_chunk(NodeLayout layout, Projections maps, ThreadChunk chunk, int tests_each,
                                   GLOBAL_MEM const float* nodes, GLOBAL_MEM const float* constants,
                                   GLOBAL_MEM float* cells, GLOBAL_MEM unsigned* counts) {
  float vs[TILE_V], ws[TILE_W], tile[TILE_V * TILE_W];
  UNROLL
  for (int i = 0; i < TILE_V; ++i) vs[i] = node_at(layout, nodes, 3, chunk.v + i);
  UNROLL
  for (int j = 0; j < TILE_W; ++j) ws[j] = node_at(layout, nodes, 4, chunk.w + j);
  UNROLL
  for (int k = 0; k < TILE_V * TILE_W; ++k) tile[k] = infinity();
  float point[MAX_AXES] = {node_at(layout, nodes, 0, chunk.x), node_at(layout, nodes, 1, chunk.y)};
  unsigned unusable = 0;
  unsigned masked = 0;
  float lowest = infinity();
  float next_z = nodes[layout.first[2] + chunk.first_z];
  for (int z = chunk.first_z; z < chunk.end_z; ++z) {
    const StoredMinima stored = load_stored(maps, chunk, z, cells);
    point[2] = next_z;
    // Load one step ahead. After the last z this reads the table's first v, which is harmless.
    next_z = nodes[layout.first[2] + z + 1];
    TileMinima minima;
    float product_sum = 0.0F;
    float previous = 0.0F;
    UNROLL
    for (int k = 0; k < TILE_V * TILE_W; ++k) {
      const int i = k / TILE_W;
      const int j = k % TILE_W;
      point[3] = vs[i];
      point[4] = ws[j];
      float value = objective(point, constants);
      if (tests_each && !is_usable(value)) {
        const unsigned is_node = (chunk.v + i < layout.count[3]) & (chunk.w + j < layout.count[4]);
        unusable += is_node;
        masked += is_node & (value == masked_value());
        value = infinity();
      }
      if (k % 2 == 1) product_sum += previous * value;
      previous = value;
      tile[k] = min_of(tile[k], value);
      add_to_minima(&minima, i, j, value);
    }
    if (!tests_each && !is_usable(product_sum)) return 0;
    project_step(maps, chunk, z, &minima, &stored, cells);
    lowest = min_of(lowest, lowest_of(&minima));
  }
  atomic_min_float_if_lower(cells + cell_of(maps, 0, chunk.x, 1, chunk.y), lowest);
  project_chunk(maps, chunk, tile, cells);
  atomic_add_64(counts + SKIPPED_NODES, unusable - masked);
  atomic_add_64(counts + MASKED_NODES, masked);
  return 1;
}

__device__ inline void search_tiles(ThreadIndex thread, NodeLayout layout, Projections maps,
                                    ColumnBatch batch, const float* nodes, const float* constants,
                                    float* cells, unsigned* counts) {
  const ThreadChunk chunk = chunk_of(thread, layout, batch, TILE);
  if (chunk.end_z == 0) return;
#ifndef IS_MASKED
  if (search_chunk(layout, maps, chunk, 0, nodes, constants, cells, counts)) return;
#endif
  search_chunk(layout, maps, chunk, 1, nodes, constants, cells, counts);
}
