// All that a sweep keeps: for each pair of axes, the lowest value over the others; and the same for the first
// three axes, in coarser voxels. That is ten N² maps, for N⁵ nodes. A cell starts at infinity.
#pragma once

#include "compute/simulations/minimise/values_kernels.h"

enum { MOST_PAIRS = 10 };

/// Places in the buffer of counts, each of two words.
enum { SKIPPED_NODES = 0, MASKED_NODES = 2, COUNT_WORDS = 4 };

typedef struct {
  int axes;  ///< Only pairs among the first so many are mapped: from two up to the dimension.
  int first_cell[MOST_PAIRS];  ///< Multiples of a tile.
  int pitch[MOST_AXES];        ///< Cells along each axis. Those of v and w are padded to whole tiles.
  int first_voxel;
  int voxels[3];
  int voxel_shift[3];  ///< A voxel spans 2 to this power of nodes.
} Projections;

/// The cell of node i along axis a, and j along a later axis b. A step along z has its cells side by side.
__device__ inline int cell_of(Projections maps, int a, int i, int b, int j) {
  return maps.first_cell[b * (b - 1) / 2 + a] + (a == 2 ? i * maps.pitch[b] + j : j * maps.pitch[a] + i);
}

__device__ inline int voxel_of(Projections maps, int x, int y, int z) {
  const int row = (z >> maps.voxel_shift[2]) * maps.voxels[1] + (y >> maps.voxel_shift[1]);
  return maps.first_voxel + row * maps.voxels[0] + (x >> maps.voxel_shift[0]);
}

/// Lowers each cell that a node lies in.
__device__ inline void project_node(Projections maps, int axes, const int* index, float value,
                                    GLOBAL_MEM float* cells) {
  for (int b = 1; b < axes; ++b) {
    for (int a = 0; a < b; ++a)
      atomic_min_float_if_lower(cells + cell_of(maps, a, index[a], b, index[b]), value);
  }
  if (axes > 2) atomic_min_float_if_lower(cells + voxel_of(maps, index[0], index[1], index[2]), value);
}

__device__ inline void clear_cells(ThreadIndex thread, int columns, int count, float* cells) {
  if (thread.y * columns + thread.x < count) cells[thread.y * columns + thread.x] = infinity();
}

/// A map's cells, and how many along each side make one pixel.
typedef struct {
  int first;
  int count[2], stride[2], factor[2];
  int pixels_across;
} Pooling;

/// A pixel is the lowest of its cells, so that no narrow valley is lost; or NaN, if none has a value.
__device__ inline void pool_lowest(ThreadIndex thread, Pooling pooling, const float* cells, float* pixels) {
  float lowest = infinity();
  for (int j = thread.y * pooling.factor[1]; j < (thread.y + 1) * pooling.factor[1] && j < pooling.count[1];
       ++j) {
    for (int i = thread.x * pooling.factor[0]; i < (thread.x + 1) * pooling.factor[0] && i < pooling.count[0];
         ++i)
      lowest = min_of(lowest, cells[pooling.first + i * pooling.stride[0] + j * pooling.stride[1]]);
  }
  pixels[thread.y * pooling.pixels_across + thread.x] = lowest < infinity() ? lowest : not_a_number();
}
