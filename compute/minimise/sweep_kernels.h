// Compiled at run time, after DIMENSION and the user's formula as `objective` have been defined.
#pragma once

#include "compute/minimise/lattice_kernels.h"

/// Sets a box's fixed coordinates. The loop's length is a constant, so `point` stays in registers.
PORTABLE void enter_box(Lattice lattice, Boxes boxes, Index number, float* point) {
  for (int digit = DIMENSION - 1; digit >= 0; --digit) {
    if (digit >= boxes.fixed_axes) continue;
    const int axis = axis_of_digit(digit, DIMENSION);
    point[axis] = node_at(lattice, axis, (int)(number % lattice.nodes));
    number /= lattice.nodes;
  }
}

enum { LAST = DIMENSION - 1, SECOND_LAST = DIMENSION > 1 ? DIMENSION - 2 : 0 };

/// Takes the nodes of the last `free_axes` axes one by one. NaN and infinities never win.
PORTABLE float lowest_node(Lattice lattice, int free_axes, Lines lines, float* point,
                           GLOBAL const float* constants) {
  float lowest = infinity();
  for (int j = lines.first; j < lines.end; ++j) {
    if (free_axes > 1) point[SECOND_LAST] = node_at(lattice, SECOND_LAST, j);
    for (int i = 0; i < (free_axes > 0 ? lattice.nodes : 1); ++i) {
      if (free_axes > 0) point[LAST] = node_at(lattice, LAST, i);
      const float value = objective(point, constants);
      if (value > -infinity()) lowest = min_of(lowest, value);
    }
  }
  return lowest;
}

PORTABLE void keep_lowest(Lines lines, float lowest, GLOBAL float* minimum) {
  *minimum = lines.first > 0 ? min_of(*minimum, lowest) : lowest;
}

/// An item to a box of at most two free axes.
KERNEL void lowest_in_boxes(Item item, Lattice lattice, Boxes boxes, Lines lines, GLOBAL const Index* parents,
                            GLOBAL const float* constants, GLOBAL float* minima) {
  float point[DIMENSION];
  enter_box(lattice, boxes, box_number(lattice, boxes, parents, item.x), point);
  keep_lowest(lines, lowest_node(lattice, DIMENSION - boxes.fixed_axes, lines, point, constants),
              minima + item.x);
}

/// The same for exactly two free axes, taking sixteen lines of nodes side by side. Whatever depends only
/// on the last axis is then computed once for all sixteen, and whatever does not depend on it is hoisted
/// out of the loop. The compiler finds both by itself, for any formula.
KERNEL void lowest_in_planes(Item item, Lattice lattice, Boxes boxes, Lines lines,
                             GLOBAL const Index* parents, GLOBAL const float* constants,
                             GLOBAL float* minima) {
  float point[DIMENSION];
  enter_box(lattice, boxes, box_number(lattice, boxes, parents, item.x), point);
  float lowest = infinity();
  for (int first = lines.first; first < lines.end; first += LINES_AT_ONCE) {
    for (int i = 0; i < lattice.nodes; ++i) {
      point[LAST] = node_at(lattice, LAST, i);
#pragma unroll
      for (int line = 0; line < LINES_AT_ONCE; ++line) {
        // Past the end the last line is taken again, which cannot change a minimum.
        point[SECOND_LAST] = node_at(lattice, SECOND_LAST, clamp_index(first + line, lattice.nodes));
        lowest = min_of(lowest, objective(point, constants));
      }
    }
  }
  // A GPU's minimum passes over NaN. Minus infinity is too rare to be worth a test at every node.
  keep_lowest(lines, lowest > -infinity() ? lowest : lowest_node(lattice, 2, lines, point, constants),
              minima + item.x);
}

/// The function at the nodes of x and y, with every other axis at its `low`.
KERNEL void slice(Item item, Lattice lattice, GLOBAL const float* constants, GLOBAL float* values) {
  float point[DIMENSION];
  for (int axis = 0; axis < DIMENSION; ++axis) {
    point[axis] = node_at(lattice, axis, axis == 0 ? item.x : (axis == 1 ? item.y : 0));
  }
  values[item.y * lattice.nodes + item.x] = objective(point, constants);
}
