// The plain grid search, in which each thread evaluates one node at a time. It is compiled at run time, with
// MAPPED_AXES, the number of axes that have maps, as a constant. The axes are called x, y, z, v and w here,
// whatever order the host has put them in.
#pragma once

#include "compute/simulations/minimise/brute_force/projection_kernels.h"
#include "compute/simulations/minimise/brute_force/slice_kernels.h"

/// One thread's part of the grid: a range of z, for one tile of v and w, in the column at x and y.
typedef struct {
  int x, y, first_z, end_z, v, w;
} ThreadChunk;

/// Threads that run at the same time take different tiles of a few columns, so they seldom want the same
/// cell. A thread beyond the last column gets an empty range.
__device__ inline ThreadChunk chunk_of(ThreadIndex thread, NodeLayout layout, ColumnBatch batch,
                                       int tile_side) {
  Index number = batch.first_thread + thread.x;
  int column = (int)(number % batch.interleaved);
  ThreadChunk chunk;
  number /= batch.interleaved;
  chunk.w = (int)(number % batch.tiles_w) * tile_side;
  number /= batch.tiles_w;
  chunk.v = (int)(number % batch.tiles_v) * tile_side;
  number /= batch.tiles_v;
  chunk.first_z = (int)(number % batch.z_chunks) * batch.chunk_length;
  column += (int)(number / batch.z_chunks) * batch.interleaved;
  chunk.end_z = column < batch.columns ? min(chunk.first_z + batch.chunk_length, layout.count[2]) : 0;
  chunk.x = (batch.first_column + column) % layout.count[0];
  chunk.y = (batch.first_column + column) / layout.count[0];
  return chunk;
}

/// In five dimensions, each evaluation is compared with ten cells in memory. tile_kernels.h avoids most of
/// that.
__device__ inline void search_nodes(ThreadIndex thread, NodeLayout layout, Projections maps,
                                    ColumnBatch batch, const float* nodes, const float* constants,
                                    float* cells, unsigned* counts) {
  const ThreadChunk chunk = chunk_of(thread, layout, batch, 1);
  int index[MAX_AXES] = {chunk.x, chunk.y, 0, chunk.v, chunk.w};
  float point[MAX_AXES];
  for (int axis = 0; axis < DIMENSION; ++axis) point[axis] = node_at(layout, nodes, axis, index[axis]);
  unsigned unusable = 0;
  unsigned masked = 0;
  for (index[2] = chunk.first_z; index[2] < chunk.end_z; ++index[2]) {
    point[2] = node_at(layout, nodes, 2, index[2]);
    const float value = objective(point, constants);
    if (is_usable(value)) project_node(maps, MAPPED_AXES, index, value, cells);
    unusable += !is_usable(value);
    masked += value == masked_value();
  }
  atomic_add_64(counts + SKIPPED_NODES, unusable - masked);
  atomic_add_64(counts + MASKED_NODES, masked);
}

/// For TopKSearch: lowers minima[i] to the lowest value in the box that starts at node boxes[i].
__device__ inline void lowest_in_boxes(ThreadIndex thread, NodeLayout layout, BoxBatch batch,
                                       const Index* boxes, const float* nodes, const float* constants,
                                       float* minima) {
  const Index box = (batch.first_thread + thread.x) / batch.chunks_per_box;
  const Index chunk = (batch.first_thread + thread.x) % batch.chunks_per_box;
  const Index line = boxes[box] + chunk / batch.chunks_per_line * batch.line_length;
  const int start = index_along(layout, DIMENSION - 1, line);
  const int first = (int)(chunk % batch.chunks_per_line) * batch.chunk_length;
  float point[DIMENSION];
  node_coordinates(layout, nodes, line, point);
  float lowest = infinity();
  for (int i = first; i < min(first + batch.chunk_length, batch.line_length); ++i) {
    point[DIMENSION - 1] = nodes[layout.first[DIMENSION - 1] + start + i];
    const float value = objective(point, constants);
    if (is_usable(value)) lowest = min_of(lowest, value);
  }
  atomic_min_float_if_lower(minima + box, lowest);
}
