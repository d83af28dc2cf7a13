// A domain as kernels see it.
#pragma once

#include "compute/numerics/domain.h"
#include "compute/numerics/finite_volume/scheme_kernels.h"
#include "compute/numerics/grid_settings.h"

namespace warpglass {

// These throw InputError.
Grid grid_for(const Domain& domain, int ghosts = GHOSTS);
Boundaries boundaries_for(const BoxSettings& settings);
void require_periodic_pair(Boundary one, const char* one_name, Boundary other, const char* other_name);

/// The launch of a kernel that calls ghost_of.
inline Size ghost_items(Grid grid) { return {std::max(grid.columns, grid.rows), SIDES * int{GHOSTS}}; }

/// The launch of a kernel that finds the fastest wave.
inline Size band_items(Size cells) { return {cells.x, (cells.y + ROWS_IN_BAND - 1) / ROWS_IN_BAND}; }

/// Calls visit(index, cell) for each place in a plane, with the nearest cell, counted row by row.
template <class Visit>
void for_each_place(Grid grid, const Visit& visit) {
  for (int y = -GHOSTS; y < grid.rows + GHOSTS; ++y) {
    const std::size_t row = static_cast<std::size_t>(clamp_index(y, grid.rows)) * grid.columns;
    for (int x = -GHOSTS; x < grid.columns + GHOSTS; ++x)
      visit(cell_index(grid, x, y), row + clamp_index(x, grid.columns));
  }
}

/// At least three cells across, so that it is smooth.
Patch patch_of(const Domain& domain, Point at, double radius);

/// The field that `fill` computes. Its range counts only cells where `mask`, if any, is positive.
Field computed_field(Device& device, const Domain& domain, const FieldInfo& info, const Field* mask,
                     const std::function<void(Buffer<float>&)>& fill);

}  // namespace warpglass
