// Compiled at run time.
#pragma once

#include "compute/simulations/minimise/brute_force/slice_kernels.h"

/// Lowers minima[i] to the lowest value in the box that starts at node boxes[i].
KERNEL void lowest_in_boxes(Item item, Lattice lattice, Pieces pieces, GLOBAL const Index* boxes,
                            GLOBAL const float* nodes, GLOBAL const float* constants, GLOBAL float* minima) {
  const Index box = (pieces.first_item + item.x) / pieces.pieces_in_box;
  const Index piece = (pieces.first_item + item.x) % pieces.pieces_in_box;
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
  keep_lowest(minima + box, lowest);
}
