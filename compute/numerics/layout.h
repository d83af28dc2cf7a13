// Turns a Domain and its settings into the plain structs and launch sizes that kernels take.
#pragma once

#include "compute/numerics/domain.h"
#include "compute/numerics/grid_kernels.h"
#include "compute/numerics/grid_settings.h"

namespace warpglass {

// These throw InputError.
Grid grid_for(const Domain& domain, int ghosts = GHOST_LAYERS);
Boundaries boundaries_for(const BoxSettings& settings);
void require_periodic_pair(Boundary one, const char* one_name, Boundary other, const char* other_name);

/// The launch size of a kernel that calls ghost_of.
inline Size ghost_threads(Grid grid) {
  return {std::max(grid.columns, grid.rows), SIDES * int{GHOST_LAYERS}};
}

/// Calls visit(index, cell) for every cell and ghost cell of a plane. `index` is its offset in the plane, and
/// `cell` is the number of the nearest interior cell, counted row by row.
template <class Visit>
void for_each_cell_and_ghost(Grid grid, const Visit& visit) {
  for (int y = -GHOST_LAYERS; y < grid.rows + GHOST_LAYERS; ++y) {
    const std::size_t row = static_cast<std::size_t>(clamp_index(y, grid.rows)) * grid.columns;
    for (int x = -GHOST_LAYERS; x < grid.columns + GHOST_LAYERS; ++x)
      visit(cell_index(grid, x, y), row + clamp_index(x, grid.columns));
  }
}

/// The footprint of a tool. Its radius is at least three cells, so that it is smooth.
Footprint footprint_of(const Domain& domain, Point at, double radius);

/// The field that `fill` computes. Its range counts only cells where `mask`, if any, is positive.
Field computed_field(Device& device, const Domain& domain, const OutputInfo& info, const Field* mask,
                     const std::function<void(Buffer<float>&)>& fill);

}  // namespace warpglass
