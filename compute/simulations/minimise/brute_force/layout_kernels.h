// How a grid's nodes are numbered, and shared among threads. A node's number has its indices for digits. It
// has 64 bits, since 320⁵ nodes need 42.
#pragma once

#include "compute/simulations/minimise/problem/values_kernels.h"

/// The shape of a grid. An axis beyond the problem's dimension has one node.
typedef struct {
  Index stride[MAX_AXES];
  int count[MAX_AXES];
  int first[MAX_AXES];  ///< Where each axis starts in the table of coordinates.
} NodeLayout;

__device__ inline int index_along(NodeLayout layout, int axis, Index number) {
  return (int)(number / layout.stride[axis] % layout.count[axis]);
}

/// Coordinates come from a table, so log spacing costs no more than linear. An index past the end gives the
/// last node.
__device__ inline float node_at(NodeLayout layout, GLOBAL_MEM const float* nodes, int axis, int index) {
  return nodes[layout.first[axis] + clamp_index(index, layout.count[axis])];
}

/// How a launch's threads share out boxes. A box is a run of consecutive nodes, made of lines along the last
/// axis. Each thread takes one chunk of one line.
typedef struct {
  Index first_thread;
  Index chunks_per_box;
  int chunks_per_line;
  int line_length, chunk_length;
} BoxBatch;

/// How a launch's threads share out columns. A column is all the nodes with one x and y. Each thread takes
/// one tile of v and w, and steps along one chunk of z.
typedef struct {
  Index first_thread;
  int first_column, columns;
  int interleaved;  ///< Adjacent threads take the same part of this many columns.
  int tiles_v, tiles_w;
  int z_chunks, chunk_length;
} ColumnBatch;
