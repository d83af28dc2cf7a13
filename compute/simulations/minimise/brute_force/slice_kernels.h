// The simplest kernel round a user's formula: one thread evaluates one node. It is compiled at run time.
#pragma once

#include "compute/simulations/minimise/brute_force/layout_kernels.h"
#include "compute/simulations/minimise/problem/objective_kernels.h"

/// The loop's length is a constant, so `point` stays in registers.
__device__ inline void node_coordinates(NodeLayout layout, GLOBAL_MEM const float* nodes, Index number,
                                        float* point) {
  for (int axis = 0; axis < DIMENSION; ++axis)
    point[axis] = node_at(layout, nodes, axis, index_along(layout, axis, number));
}

__device__ inline void evaluate_nodes(ThreadIndex thread, NodeLayout layout, int first, const float* nodes,
                                      const float* constants, float* values) {
  float point[DIMENSION];
  node_coordinates(layout, nodes, first + thread.x, point);
  const float value = objective(point, constants);
  values[first + thread.x] = is_usable(value) ? value : not_a_number();
}
