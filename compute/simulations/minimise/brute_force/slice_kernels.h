// Compiled at run time.
#pragma once

#include "compute/simulations/minimise/brute_force/lattice_kernels.h"
#include "compute/simulations/minimise/objective_kernels.h"

/// The loop's length is a constant, so `point` stays in registers.
PORTABLE void enter_node(Lattice lattice, GLOBAL const float* nodes, Index number, float* point) {
  for (int axis = 0; axis < DIMENSION; ++axis)
    point[axis] = node_at(lattice, nodes, axis, index_along(lattice, axis, number));
}

KERNEL void evaluate_nodes(Item item, Lattice lattice, int first, GLOBAL const float* nodes,
                           GLOBAL const float* constants, GLOBAL float* values) {
  float point[DIMENSION];
  enter_node(lattice, nodes, first + item.x, point);
  const float value = objective(point, constants);
  values[first + item.x] = is_usable(value) ? value : not_a_number();
}
