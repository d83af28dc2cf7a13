// Compiled at run time.
#pragma once

#include "compute/simulations/minimise/brute_force/lattice_kernels.h"
#include "compute/simulations/minimise/objective_kernels.h"

/// The loop's length is a constant, so `point` stays in registers.
__device__ inline void enter_node(Lattice lattice, GLOBAL_MEM const float* nodes, Index number,
                                  float* point) {
  for (int axis = 0; axis < DIMENSION; ++axis)
    point[axis] = node_at(lattice, nodes, axis, index_along(lattice, axis, number));
}

__device__ inline void evaluate_nodes(ThreadIndex thread, Lattice lattice, int first, const float* nodes,
                                      const float* constants, float* values) {
  float point[DIMENSION];
  enter_node(lattice, nodes, first + thread.x, point);
  const float value = objective(point, constants);
  values[first + thread.x] = is_usable(value) ? value : not_a_number();
}
