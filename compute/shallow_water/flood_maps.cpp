#include "compute/shallow_water/flood_maps.h"

#include "compute/device/launch.h"

namespace warpglass {
namespace {

using Saved = std::array<std::shared_ptr<const Buffer<float>>, 2>;

}  // namespace

FloodMaps::FloodMaps(Device& device, const Basin& basin, Grid grid, double arrival_rise) : grid_(grid) {
  std::vector<float> depths(basin.depth.begin(), basin.depth.end());
  deepest_ = Buffer<float>(device, depths);
  for (float& depth : depths) depth = -static_cast<float>(depth + arrival_rise);
  arrivals_ = Buffer<float>(device, depths);
}

void FloodMaps::queue_record(const Buffer<Clock>& clock, const Buffer<float>& state) {
  launch<record_flood>(state.device(), {grid_.columns, grid_.rows}, grid_, clock, state, deepest_, arrivals_);
}

void FloodMaps::fill(bool of_arrival, double time, const Buffer<float>& state, Buffer<float>& values) const {
  launch<flood_field>(state.device(), {grid_.columns, grid_.rows}, grid_, of_arrival ? 1 : 0,
                      static_cast<float>(time), state, of_arrival ? arrivals_ : deepest_, values);
}

Checkpoint FloodMaps::save() const {
  return {Saved{deepest_.saved(), arrivals_.saved()}, deepest_.bytes() + arrivals_.bytes()};
}

void FloodMaps::restore(const Checkpoint& checkpoint) {
  const auto& [deepest, arrivals] = std::any_cast<const Saved&>(checkpoint.state);
  deepest_.copy_from(*deepest);
  arrivals_.copy_from(*arrivals);
}

}  // namespace warpglass
