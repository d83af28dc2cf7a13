// Compiled at run time.
#pragma once

#include "compute/simulations/minimise/brute_force/slice_kernels.h"

/// Lowers minima[i] to the lowest value in the box that starts at node boxes[i].
__device__ inline void lowest_in_boxes(ThreadIndex thread, Lattice lattice, Pieces pieces, const Index* boxes,
                                       const float* nodes, const float* constants, float* minima) {
  const Index box = (pieces.first_item + thread.x) / pieces.pieces_in_box;
  const Index piece = (pieces.first_item + thread.x) % pieces.pieces_in_box;
  const Index line = boxes[box] + piece / pieces.pieces_in_line * pieces.line_length;
  const int start = index_along(lattice, DIMENSION - 1, line);
  const int first = (int)(piece % pieces.pieces_in_line) * pieces.piece_length;
  float point[DIMENSION];
  enter_node(lattice, nodes, line, point);
  float lowest = infinity();
  for (int i = first; i < min(first + pieces.piece_length, pieces.line_length); ++i) {
    point[DIMENSION - 1] = nodes[lattice.first[DIMENSION - 1] + start + i];
    const float value = objective(point, constants);
    if (is_usable(value)) lowest = min_of(lowest, value);
  }
  atomic_min_float_if_lower(minima + box, lowest);
}
