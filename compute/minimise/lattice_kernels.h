// The nodes of a brute-force search, and how they are shared out.
//
// A box is all the nodes that agree on their first few axes. Its number is those axes' indices read as
// digits in base `nodes`, except that y comes before x, so that a sweep fills the picture row by row.
#pragma once

#include "compute/device/portable.h"

enum { MOST_AXES = 5 };

typedef struct {
  int nodes;  ///< Along each axis.
  float low[MOST_AXES], spacing[MOST_AXES];
} Lattice;

/// `count` boxes with `fixed_axes` axes fixed, numbered from `first`. With parents, that numbers only
/// the children of the listed boxes, which have one axis fewer fixed.
typedef struct {
  Index first;
  int count;
  int fixed_axes;
  int has_parents;
} Boxes;

/// The lines of a plane of nodes that one launch takes: a large plane would outlast a display's watchdog.
typedef struct {
  int first, end;
} Lines;

enum { LINES_AT_ONCE = 16 };

PORTABLE float node_at(Lattice lattice, int axis, int index) {
  return lattice.low[axis] + (float)index * lattice.spacing[axis];
}

PORTABLE Index box_number(Lattice lattice, Boxes boxes, GLOBAL const Index* parents, int item) {
  const Index number = boxes.first + item;
  return boxes.has_parents ? parents[number / lattice.nodes] * lattice.nodes + number % lattice.nodes
                           : number;
}

/// The axis of a box number's digit, counting from the most significant.
PORTABLE int axis_of_digit(int digit, int dimension) {
  return digit < 2 && dimension > 1 ? 1 - digit : digit;
}

/// Folds the minima of consecutive boxes into their (x, y) columns, `per_column` boxes to each.
KERNEL void fold_columns(Item item, Index first_column, int per_column, GLOBAL const float* box_minima,
                         GLOBAL float* column_minima) {
  float lowest = infinity();
  for (int i = 0; i < per_column; ++i) lowest = min_of(lowest, box_minima[(Index)item.x * per_column + i]);
  column_minima[first_column + item.x] = lowest < infinity() ? lowest : not_a_number();
}
