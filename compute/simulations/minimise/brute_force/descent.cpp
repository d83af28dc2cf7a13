#include "compute/simulations/minimise/brute_force/descent.h"

#include "compute/base/error.h"
#include "compute/device/launch.h"

namespace warpglass::minimise {
namespace {

/// Where the `count` lowest finite values are. Of equal ones, the earlier win.
std::vector<Index> places_of_lowest(std::span<const float> values, std::size_t count) {
  std::vector<Index> heap;
  const auto is_lower = [&](Index a, Index b) { return std::pair(values[a], a) < std::pair(values[b], b); };
  for (Index i = 0; i < std::ssize(values); ++i) {
    if (!std::isfinite(values[i]) || (heap.size() == count && !is_lower(i, heap.front()))) continue;
    if (heap.size() == count) {
      std::ranges::pop_heap(heap, is_lower);
      heap.pop_back();
    }
    heap.push_back(i);
    std::ranges::push_heap(heap, is_lower);
  }
  std::ranges::sort_heap(heap, is_lower);
  return heap;
}

}  // namespace

Descent::Descent(Grid grid, std::shared_ptr<Program> program, std::vector<int> order,
                 std::span<const float> columns, int count)
    : grid_(std::move(grid)),
      program_(std::move(program)),
      order_(std::move(order)),
      count_(count),
      boxes_(places_of_lowest(columns, count)) {
  for (Index& box : boxes_) box *= grid_.lattice().stride[0];
}

void Descent::require_room(const Device& device, std::span<const Ruler> rulers, int count) {
  const double longest = rulers.size() > 2 ? std::ranges::max(rulers, {}, &Ruler::nodes).nodes : 0;
  device.require_memory(0, count * (longest * sizeof(float) + 2 * sizeof(Sample)));
}

Index Descent::child(std::size_t number) const {
  const std::size_t children = grid_.lattice().count[axis_];
  return boxes_[number / children] + static_cast<Index>(number % children) * grid_.lattice().stride[axis_];
}

std::vector<float> Descent::minima_of(std::span<const Index> boxes) const {
  const Objective& objective = grid_.objective();
  const Index length = grid_.lattice().stride[axis_];
  std::vector<float> minima(boxes.size(), infinity());
  if (!program_) {
    grid_.interpret(boxes, length, [&](std::size_t box, const Grid::Run& run) {
      float lowest = infinity();
      for (const float value : run.values) lowest = is_usable(value) != 0 ? min_of(lowest, value) : lowest;
      atomic_min_float_if_lower(&minima[box], lowest);
    });
    return minima;
  }
  Pieces pieces{.line_length = length > 1 ? grid_.rulers().back().nodes : 1,
                .piece_length = std::min(objective.max_in_item(), 512)};
  pieces.piece_length = std::min(pieces.piece_length, pieces.line_length);
  pieces.pieces_in_line = (pieces.line_length + pieces.piece_length - 1) / pieces.piece_length;
  pieces.pieces_in_box = length / pieces.line_length * pieces.pieces_in_line;
  const Buffer<Index> firsts(objective.device(), boxes);
  Buffer<float> found(objective.device(), minima);
  const Index items = std::ssize(boxes) * pieces.pieces_in_box;
  const Index at_once = std::clamp<Index>(objective.max_in_launch() / pieces.piece_length, 1, 1 << 30);
  for (; pieces.first_item < items; pieces.first_item += at_once) {
    launch(*program_, "lowest_in_boxes", {static_cast<int>(std::min(at_once, items - pieces.first_item)), 1},
           grid_.lattice(), pieces, firsts, grid_.nodes(), objective.constants(), found);
  }
  return found.download();
}

void Descent::advance() {
  if (finished()) return;
  const std::size_t children = boxes_.size() * grid_.lattice().count[axis_];
  const Index fitting =
      std::clamp<Index>(grid_.objective().max_in_launch() / grid_.lattice().stride[axis_], 1, 1 << 20);
  std::vector<Index> batch(std::min<std::size_t>(fitting, children - minima_.size()));
  for (std::size_t i = 0; i < batch.size(); ++i) batch[i] = child(minima_.size() + i);
  std::ranges::copy(minima_of(batch), std::back_inserter(minima_));
  if (minima_.size() < children) return;
  std::vector<Index> kept = places_of_lowest(minima_, count_);
  for (Index& box : kept) box = child(box);
  boxes_ = std::move(kept);
  minima_.clear();
  ++axis_;
}

std::vector<Sample> Descent::nodes() const {
  std::vector<Sample> nodes;
  nodes.reserve(boxes_.size());
  for (const Index number : boxes_) nodes.push_back({grid_.point_of(number)});
  grid_.objective().problem().sample(nodes);
  for (Sample& node : nodes) {
    const Coordinates own = node.point;
    for (std::size_t axis = 0; axis < order_.size(); ++axis) node.point[order_[axis]] = own[axis];
  }
  std::ranges::stable_sort(nodes, {}, &Sample::value);
  return nodes;
}

}  // namespace warpglass::minimise
