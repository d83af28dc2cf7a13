#include "compute/simulations/minimise/views/slices.h"

#include "compute/simulations/minimise/brute_force/grid.h"

namespace warpglass::minimise {

Slices::Slices(Objective objective) : objective_(std::move(objective)) {
  std::ignore = objective_.compile(slice_source);
}

Slices::Entry& Slices::entry(std::span<const Interval> box, const Coordinates& point,
                             const std::vector<int>& axes, int side) {
  constexpr std::size_t max_kept = 24;
  std::vector<Ruler> rulers(box.size());
  for (std::size_t axis = 0; axis < box.size(); ++axis) rulers[axis].ends = {point[axis], point[axis]};
  for (const int axis : axes) rulers[axis] = Ruler::across(box[axis], side);
  const auto known = std::ranges::find_if(
      entries_, [&](const Entry& each) { return each.rulers == rulers && each.axes == axes; });
  if (known != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, known);
    return entries_.front();
  }
  // A line is drawn as a strip about zero.
  const double half_strip = box[axes[0]].width() / 12;
  Field field{.size = {side, axes.size() > 1 ? side : 1},
              .extent = {box[axes[0]], axes.size() > 1 ? box[axes[1]] : Interval{-half_strip, half_strip}},
              .values = std::make_shared<const Buffer<float>>(Grid(objective_, rulers, axes).values())};
  field.range = objective_.device().range(*field.values, nullptr);
  if (axes.size() > 2) std::tie(field.layers, field.z) = std::pair(side, box[axes[2]]);
  if (entries_.size() == max_kept) entries_.pop_back();
  return entries_.emplace_front(rulers, axes, field);
}

Field Slices::field(std::span<const Interval> box, const Coordinates& point, const std::vector<int>& axes,
                    int side) {
  return entry(box, point, axes, side).field;
}

Sheet Slices::sheet(std::span<const Interval> box, const Coordinates& point, const std::vector<int>& axes,
                    int side) {
  Entry& found = entry(box, point, axes, side);
  if (found.sheet.values.empty()) found.sheet = Sheet::of(found.field);
  return found.sheet;
}

int Slices::side_for(int axes, int most, double turns) const {
  const double side = std::pow(turns / objective_.problem().work_of_node(), 1.0 / axes);
  return static_cast<int>(std::clamp(side, 6.0, 1.0 * most));
}

}  // namespace warpglass::minimise
