// The patches in space: their mesh, the marks that are drawn over it, and the drag of a control point.
#pragma once

#include "compute/core/simulation.h"
#include "compute/simulations/geometry/patches/answer.h"

namespace warpglass::patches {

Mesh surface_mesh(Device& device, const Problem& problem, const OutputInfo& info);

void draw_nets(Shapes& shapes, const Problem& problem);
void draw_curves(Shapes& shapes, const Answer& answer);
/// Draws the boxes and cones that the settings ask for. Of very many cells, it draws an even selection.
void draw_cells(Shapes& shapes, Device& device, const Problem& problem, const PatchSettings& settings,
                int level, std::span<const unsigned> cells);

/// Moves the control point under the cursor, parallel to the screen. The snapshot's details are its Problem.
Values drag_control_point(const Drag& drag);

}  // namespace warpglass::patches
