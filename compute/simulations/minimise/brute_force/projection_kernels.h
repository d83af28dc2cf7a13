// The minimum projections, which are all that a grid search stores. For each pair of axes there is a map of
// the lowest value over the other axes. For the first three axes there is also a coarse volume. So N⁵ nodes
// need only ten maps of N² cells. Every cell starts at infinity.
#pragma once

#include "compute/simulations/minimise/problem/values_kernels.h"

enum { MAX_PAIRS = 10 };

/// Offsets in the buffer of counts. Each count has 64 bits, in two words.
enum { SKIPPED_NODES = 0, MASKED_NODES = 2, COUNT_WORDS = 4 };

/// Where each map, and the volume, lies in the one buffer of cells.
typedef struct {
  int axes;  ///< Pairs among this many leading axes are mapped. It is from 2 up to the dimension.
  int first_cell[MAX_PAIRS];  ///< Each map starts at a multiple of the largest tile.
  int pitch[MAX_AXES];        ///< Cells along each axis. Those of v and w are padded to whole tiles.
  int first_voxel;
  int voxels[3];
  int voxel_shift[3];  ///< A voxel spans 1 << voxel_shift nodes.
} Projections;

/// The cell of node i along axis a, and node j along a later axis b. The cells of one z are adjacent in the
/// maps against v and w, so that a step along z can read them together.
__device__ inline int cell_of(Projections maps, int a, int i, int b, int j) {
  return maps.first_cell[b * (b - 1) / 2 + a] + (a == 2 ? i * maps.pitch[b] + j : j * maps.pitch[a] + i);
}

__device__ inline int voxel_of(Projections maps, int x, int y, int z) {
  const int row = (z >> maps.voxel_shift[2]) * maps.voxels[1] + (y >> maps.voxel_shift[1]);
  return maps.first_voxel + row * maps.voxels[0] + (x >> maps.voxel_shift[0]);
}

/// Lowers each cell that a node projects onto.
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

/// Takes in the cells of another device, which has searched other nodes.
__device__ inline void lower_cells(ThreadIndex thread, int columns, int count, const float* others,
                                   float* cells) {
  const int i = thread.y * columns + thread.x;
  if (i < count) cells[i] = min_of(cells[i], others[i]);
}

/// Where a map's cells are, and how many along each side are pooled into one pixel.
typedef struct {
  int first;
  int count[2], stride[2], factor[2];
  int pixels_across;
} Pooling;

/// Min pooling: a pixel is the lowest of its cells, so that no narrow valley is lost. It is NaN if none has a
/// value.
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
