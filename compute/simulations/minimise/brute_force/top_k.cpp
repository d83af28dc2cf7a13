// Evaluates the boxes on the device, and picks the K lowest with a heap on the host.
#include "compute/simulations/minimise/brute_force/top_k.h"

#include "compute/base/error.h"
#include "compute/device/launch.h"

namespace warpglass::minimise {
namespace {

/// Returns the indices of the `count` lowest finite values. Ties go to the earlier index.
std::vector<Index> indices_of_lowest(std::span<const float> values, std::size_t count) {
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

TopKSearch::TopKSearch(Grid grid, std::shared_ptr<Program> program, std::vector<int> order,
                       std::span<const float> columns, int count)
    : grid_(std::move(grid)),
      program_(std::move(program)),
      order_(std::move(order)),
      count_(count),
      boxes_(indices_of_lowest(columns, count)) {
  for (Index& box : boxes_) box *= grid_.layout().stride[0];
}

void TopKSearch::require_memory(const Device& device, std::span<const GridAxis> grid_axes, int count) {
  const double longest = grid_axes.size() > 2 ? std::ranges::max(grid_axes, {}, &GridAxis::nodes).nodes : 0;
  device.require_memory(0, count * (longest * sizeof(float) + 2 * sizeof(Sample)));
}

Index TopKSearch::child(std::size_t number) const {
  const std::size_t children = grid_.layout().count[axis_];
  return boxes_[number / children] + static_cast<Index>(number % children) * grid_.layout().stride[axis_];
}

std::vector<float> TopKSearch::minima_of(std::span<const Index> boxes) const {
  const Objective& objective = grid_.objective();
  const Index length = grid_.layout().stride[axis_];
  std::vector<float> minima(boxes.size(), infinity());
  if (!program_) {
    grid_.interpret(boxes, length, [&](std::size_t box, const Grid::Run& run) {
      float lowest = infinity();
      for (const float value : run.values) lowest = is_usable(value) != 0 ? min_of(lowest, value) : lowest;
      atomic_min_float_if_lower(&minima[box], lowest);
    });
    return minima;
  }
  BoxBatch batch{.line_length = length > 1 ? grid_.grid_axes().back().nodes : 1,
                 .chunk_length = std::min(objective.max_evaluations_per_thread(), 512)};
  batch.chunk_length = std::min(batch.chunk_length, batch.line_length);
  batch.chunks_per_line = (batch.line_length + batch.chunk_length - 1) / batch.chunk_length;
  batch.chunks_per_box = length / batch.line_length * batch.chunks_per_line;
  const Buffer<Index> first_nodes(objective.device(), boxes);
  Buffer<float> found(objective.device(), minima);
  const Index threads = std::ssize(boxes) * batch.chunks_per_box;
  const Index per_launch =
      std::clamp<Index>(objective.max_evaluations_per_launch() / batch.chunk_length, 1, 1 << 30);
  for (; batch.first_thread < threads; batch.first_thread += per_launch) {
    launch(*program_, "lowest_in_boxes",
           {static_cast<int>(std::min(per_launch, threads - batch.first_thread)), 1}, grid_.layout(), batch,
           first_nodes, grid_.nodes(), objective.constants(), found);
  }
  return found.download();
}

void TopKSearch::advance() {
  if (finished()) return;
  const std::size_t children = boxes_.size() * grid_.layout().count[axis_];
  const Index max_boxes = std::clamp<Index>(
      grid_.objective().max_evaluations_per_launch() / grid_.layout().stride[axis_], 1, 1 << 20);
  std::vector<Index> batch(std::min<std::size_t>(max_boxes, children - minima_.size()));
  for (std::size_t i = 0; i < batch.size(); ++i) batch[i] = child(minima_.size() + i);
  std::ranges::copy(minima_of(batch), std::back_inserter(minima_));
  if (minima_.size() < children) return;
  std::vector<Index> kept = indices_of_lowest(minima_, count_);
  for (Index& box : kept) box = child(box);
  boxes_ = std::move(kept);
  minima_.clear();
  ++axis_;
}

std::vector<Sample> TopKSearch::nodes() const {
  std::vector<Sample> nodes;
  nodes.reserve(boxes_.size());
  for (const Index number : boxes_) nodes.push_back({grid_.point_of(number)});
  grid_.objective().problem().sample(nodes);
  for (Sample& node : nodes) {
    const Coordinates in_grid_order = node.point;
    for (std::size_t axis = 0; axis < order_.size(); ++axis) node.point[order_[axis]] = in_grid_order[axis];
  }
  std::ranges::stable_sort(nodes, {}, &Sample::value);
  return nodes;
}

}  // namespace warpglass::minimise
