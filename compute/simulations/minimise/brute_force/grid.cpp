// Evaluates a grid's nodes, with a compiled kernel or with the CPU's interpreter.
#include "compute/simulations/minimise/brute_force/grid.h"

#include "compute/device/launch.h"
#include "compute/simulations/minimise/problem/sampler.h"

namespace warpglass::minimise {
namespace {

/// Gives the sampler the coordinates of a run of nodes. An axis that does not change within the run gets a
/// single value, so that the interpreter computes its terms only once.
void set_coordinates(const Grid& grid, std::size_t length, Grid::Run& run, Sampler<float>& sampler) {
  const NodeLayout& layout = grid.layout();
  std::array<float, Grid::Run::max_length> coordinates{};
  for (int axis = 0; axis < std::ssize(grid.grid_axes()); ++axis) {
    const float* const nodes = grid.nodes().data() + layout.first[axis];
    int index = index_along(layout, axis, run.first);
    Index left = layout.count[axis] > 1 ? layout.stride[axis] - run.first % layout.stride[axis]
                                        : Index{Grid::Run::max_length};
    if (std::cmp_greater_equal(left, length) && layout.stride[axis] > 1) {
      std::fill_n(run.indices[axis].begin(), length, index);
      sampler.set(axis, nodes[index]);
      continue;
    }
    for (std::size_t lane = 0; lane < length; ++lane) {
      run.indices[axis][lane] = index;
      coordinates[lane] = nodes[index];
      if (--left > 0) continue;
      left = layout.stride[axis];
      index = index + 1 < layout.count[axis] ? index + 1 : 0;
    }
    sampler.set(axis, std::span<const float>(coordinates).first(length));
  }
}

}  // namespace

Grid::Grid(const Objective& objective, std::vector<GridAxis> grid_axes, std::span<const int> fastest_first)
    : objective_(objective), grid_axes_(std::move(grid_axes)) {
  std::ranges::fill(layout_.count, 1);
  std::vector<float> nodes;
  for (int axis = 0; axis < std::ssize(grid_axes_); ++axis) {
    layout_.first[axis] = static_cast<int>(nodes.size());
    layout_.count[axis] = grid_axes_[axis].nodes;
    for (int i = 0; i < grid_axes_[axis].nodes; ++i)
      nodes.push_back(
          static_cast<float>(objective.problem().axes[axis].coordinate_at(grid_axes_[axis].at(i))));
  }
  std::ranges::fill(layout_.stride, std::numeric_limits<Index>::max());
  for (const int axis : fastest_first)
    layout_.stride[axis] = std::exchange(size_, size_ * layout_.count[axis]);
  nodes_ = std::make_shared<const Buffer<float>>(objective.device(), nodes);
}

Coordinates Grid::point_of(Index number) const {
  Coordinates point{};
  for (int axis = 0; axis < std::ssize(grid_axes_); ++axis)
    point[axis] = grid_axes_[axis].at(index_along(layout_, axis, number));
  return point;
}

Buffer<float> Grid::values() const {
  Buffer<float> values(objective_.device(), size_);
  if (const std::shared_ptr<Program> program = objective_.compile(slice_source)) {
    for (Index first = 0; first < size_; first += objective_.max_evaluations_per_launch()) {
      const auto count =
          static_cast<int>(std::min<Index>(size_ - first, objective_.max_evaluations_per_launch()));
      launch(*program, "evaluate_nodes", {count, 1}, layout_, static_cast<int>(first), *nodes_,
             objective_.constants(), values);
    }
    return values;
  }
  interpret(std::array{Index{0}}, size_, [&](std::size_t /*which*/, const Run& run) {
    std::ranges::transform(run.values, values.data() + run.first,
                           [](float value) { return is_usable(value) != 0 ? value : not_a_number(); });
  });
  return values;
}

void Grid::interpret(std::span<const Index> first_nodes, Index length,
                     const std::function<void(std::size_t, const Run&)>& consume) const {
  // A costly function gets short runs, so that even a few nodes can be shared among the threads.
  const Index max_length = objective_.problem().work_per_evaluation() > 20'000 ? 32 : Run::max_length;
  const auto runs = static_cast<std::size_t>((length + max_length - 1) / max_length);
  cpu::parallel_for(first_nodes.size() * runs, objective_.problem().data ? 1 : 16,
                    [&](std::size_t begin, std::size_t end) {
                      Sampler<float> sampler(objective_.problem());
                      Run run;
                      for (std::size_t i = begin; i < end; ++i) {
                        const Index offset = static_cast<Index>(i % runs) * max_length;
                        run.first = first_nodes[i / runs] + offset;
                        set_coordinates(*this, std::min(max_length, length - offset), run, sampler);
                        run.values = sampler.run();
                        consume(i / runs, run);
                      }
                    });
}

}  // namespace warpglass::minimise
