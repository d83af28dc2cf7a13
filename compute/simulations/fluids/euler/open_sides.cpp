#include "compute/simulations/fluids/euler/open_sides.h"

#include <cmath>
#include <optional>

namespace warpglass::euler {
namespace {

bool are_alike(Site a, Site b) {
  constexpr float tolerance = 1e-3F;
  return std::abs(a.pressure - b.pressure) <= tolerance * a.pressure &&
         std::hypot(a.normal - b.normal, a.second - b.second, a.third - b.third) <=
             tolerance * std::sqrt(a.pressure / a.density);
}

}  // namespace

OpenSides::OpenSides(Block block, Gas gas, Kinds kinds, std::span<const float> planes) : kinds_(kinds) {
  for (int side = 0; side < std::ssize(kinds); ++side) {
    if (kinds.at(side) == BOUNDARY_OPEN) calm_.at(side) = calm_of(block, gas, side, planes);
  }
}

OpenSides::Calm OpenSides::calm_of(Block block, Gas gas, int side, std::span<const float> planes) {
  std::array first{0, 0, 0};
  std::array last{block.columns - 1, block.rows - 1, block.layers - 1};
  first.at(side / 2) = last.at(side / 2) = side % 2 == 0 ? 0 : last.at(side / 2);
  Calm calm;
  std::optional<Site> whole;
  for (int z = first[2]; z <= last[2]; ++z) {
    std::optional<Site> level;
    for (int y = first[1]; y <= last[1]; ++y) {
      for (int x = first[0]; x <= last[0]; ++x) {
        const Site site = site_of(gas, 1, load_parcel(block, planes.data(), block_index(block, x, y, z)));
        if (site.solid > 0) continue;
        whole = whole.value_or(site);
        level = level.value_or(site);
        calm.as_a_whole = calm.as_a_whole && are_alike(*whole, site);
        calm.at_each_height = calm.at_each_height && are_alike(*level, site);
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
