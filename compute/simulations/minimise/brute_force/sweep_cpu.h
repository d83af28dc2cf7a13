#pragma once

#include "compute/simulations/minimise/brute_force/grid.h"
#include "compute/simulations/minimise/brute_force/projection_kernels.h"

namespace warpglass::minimise {

struct SweepOutput {
  Projections maps;
  float* cells;
  unsigned* counts;
};

/// Sweeps some columns with the interpreter: node by node; or, in four or five dimensions, a patch at a time.
void interpret_nodes(const Grid& grid, int first_column, int columns, const SweepOutput& output);
void interpret_patches(const Grid& grid, int first_column, int columns, const SweepOutput& output);

}  // namespace warpglass::minimise
