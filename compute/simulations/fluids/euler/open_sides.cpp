// Finds which open sides start calm, by comparing the gas along each.
#include "compute/simulations/fluids/euler/open_sides.h"

#include <cmath>
#include <optional>

namespace warpglass::euler {
namespace {

bool are_alike(Primitive3D a, Primitive3D b) {
  constexpr float tolerance = 1e-3F;
  return std::abs(a.p - b.p) <= tolerance * a.p &&
         std::hypot(a.u_n - b.u_n, a.u_t1 - b.u_t1, a.u_t2 - b.u_t2) <= tolerance * std::sqrt(a.p / a.rho);
}

}  // namespace

OpenSides::OpenSides(Grid3D grid, Gas gas, Kinds kinds, std::span<const float> planes) : kinds_(kinds) {
  for (int side = 0; side < std::ssize(kinds); ++side) {
    if (kinds.at(side) == BOUNDARY_OPEN) calm_.at(side) = calm_of(grid, gas, side, planes);
  }
}

OpenSides::Calm OpenSides::calm_of(Grid3D grid, Gas gas, int side, std::span<const float> planes) {
  std::array first{0, 0, 0};
  std::array last{grid.columns - 1, grid.rows - 1, grid.layers - 1};
  first.at(side / 2) = last.at(side / 2) = side % 2 == 0 ? 0 : last.at(side / 2);
  Calm calm;
  std::optional<Primitive3D> first_on_side;
  for (int z = first[2]; z <= last[2]; ++z) {
    std::optional<Primitive3D> first_in_layer;
    for (int y = first[1]; y <= last[1]; ++y) {
      for (int x = first[0]; x <= last[0]; ++x) {
        const Primitive3D cell =
            to_primitive_3d(gas, 1, load_3d(grid, planes.data(), cell_index_3d(grid, x, y, z)));
        if (cell.solid > 0) continue;
        first_on_side = first_on_side.value_or(cell);
        first_in_layer = first_in_layer.value_or(cell);
        calm.as_a_whole = calm.as_a_whole && are_alike(*first_on_side, cell);
        calm.at_each_height = calm.at_each_height && are_alike(*first_in_layer, cell);
      }
    }
  }
  return calm;
}

OpenSides::Kinds OpenSides::kinds(bool has_obstacles, bool has_gravity) const {
  Kinds result = kinds_;
  for (int side = 0; side < std::ssize(result); ++side) {
    // Gas that rests on a copy of itself falls for ever, so gravity leaves the top and bottom no choice.
    const bool holds = has_gravity ? side / 2 == AXIS_Z || calm_.at(side).at_each_height
                                   : has_obstacles && calm_.at(side).as_a_whole;
    if (holds && result.at(side) == BOUNDARY_OPEN) result.at(side) = BOUNDARY_FIXED;
  }
  return result;
}

}  // namespace warpglass::euler
