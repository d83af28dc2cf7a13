// The nodes of a grid. A node's number has its indices for digits, and 64 bits: 320⁵ needs 42.
#pragma once

#include "compute/simulations/minimise/values_kernels.h"

/// An axis beyond the dimension has one node.
typedef struct {
  Index stride[MOST_AXES];
  int count[MOST_AXES];
  int first[MOST_AXES];  ///< Where each axis starts in the table of coordinates.
} Lattice;

__device__ inline int index_along(Lattice lattice, int axis, Index number) {
  return (int)(number / lattice.stride[axis] % lattice.count[axis]);
}

/// From a table, so that any spacing costs the same. Past the end, it is the last node again.
__device__ inline float node_at(Lattice lattice, GLOBAL_MEM const float* nodes, int axis, int index) {
  return nodes[lattice.first[axis] + clamp_index(index, lattice.count[axis])];
}

/// How the items of a launch share out boxes, which are runs of nodes: each takes a piece of one line.
typedef struct {
  Index first_item;
  Index pieces_in_box;
  int pieces_in_line;
  int line_length, piece_length;
} Pieces;

/// How they share out columns, which are the nodes of one x and y: each takes a tile of v and w, and steps
/// along z.
typedef struct {
  Index first_item;
  int first_column, columns;
  int abreast;  ///< Neighbouring items take the same part of this many columns.
  int tiles_v, tiles_w;
  int legs, steps_in_leg;
} Columns;
