// Evaluates each slice as a Grid, and keeps the most recently used.
#include "compute/simulations/minimise/views/slices.h"

#include "compute/simulations/minimise/brute_force/grid.h"

namespace warpglass::minimise {

SliceCache::SliceCache(Objective objective) : objective_(std::move(objective)) {
  std::ignore = objective_.compile(slice_source);
}

SliceCache::Entry& SliceCache::entry(std::span<const Interval> box, const Coordinates& point,
                                     const std::vector<int>& axes, int side) {
  constexpr std::size_t max_kept = 24;
  std::vector<GridAxis> grid_axes(box.size());
  for (std::size_t axis = 0; axis < box.size(); ++axis) grid_axes[axis].ends = {point[axis], point[axis]};
  for (const int axis : axes) grid_axes[axis] = GridAxis::cell_centres(box[axis], side);
  const auto known = std::ranges::find_if(
      entries_, [&](const Entry& each) { return each.grid_axes == grid_axes && each.axes == axes; });
  if (known != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, known);
    return entries_.front();
  }
  // A slice along one axis is drawn as a strip about zero.
  const double half_strip = box[axes[0]].width() / 12;
  Field field{.size = {side, axes.size() > 1 ? side : 1},
              .extent = {box[axes[0]], axes.size() > 1 ? box[axes[1]] : Interval{-half_strip, half_strip}},
              .values = std::make_shared<const Buffer<float>>(Grid(objective_, grid_axes, axes).values())};
  field.range = objective_.device().range(*field.values, nullptr);
  if (axes.size() > 2) std::tie(field.layers, field.z) = std::pair(side, box[axes[2]]);
  if (entries_.size() == max_kept) entries_.pop_back();
  return entries_.emplace_front(grid_axes, axes, field);
}

Field SliceCache::field(std::span<const Interval> box, const Coordinates& point, const std::vector<int>& axes,
                        int side) {
  return entry(box, point, axes, side).field;
}

HostField SliceCache::host_field(std::span<const Interval> box, const Coordinates& point,
                                 const std::vector<int>& axes, int side) {
  Entry& found = entry(box, point, axes, side);
  if (found.host_field.values.empty()) found.host_field = HostField::of(found.field);
  return found.host_field;
}

int SliceCache::side_for(int axes, int max_side, double max_work) const {
  const double side = std::pow(max_work / objective_.problem().work_per_evaluation(), 1.0 / axes);
  return static_cast<int>(std::clamp(side, 6.0, 1.0 * max_side));
}

}  // namespace warpglass::minimise
