#include "compute/simulations/minimise/brute_force/grid.h"

#include "compute/device/launch.h"
#include "compute/simulations/minimise/sampler.h"

namespace warpglass::minimise {
namespace {

/// An axis that does not change within the run gets one value, so that the interpreter hoists its terms.
void enter_run(const Grid& grid, std::size_t length, Grid::Run& run, Sampler<float>& sampler) {
  const Lattice& lattice = grid.lattice();
  std::array<float, Grid::Run::longest> coordinates{};
  for (int axis = 0; axis < std::ssize(grid.rulers()); ++axis) {
    const float* const nodes = grid.nodes().data() + lattice.first[axis];
    int index = index_along(lattice, axis, run.first);
    Index left = lattice.count[axis] > 1 ? lattice.stride[axis] - run.first % lattice.stride[axis]
                                         : Index{Grid::Run::longest};
    if (std::cmp_greater_equal(left, length) && lattice.stride[axis] > 1) {
      std::fill_n(run.indices[axis].begin(), length, index);
      sampler.set(axis, nodes[index]);
      continue;
    }
    for (std::size_t lane = 0; lane < length; ++lane) {
      run.indices[axis][lane] = index;
      coordinates[lane] = nodes[index];
      if (--left > 0) continue;
      left = lattice.stride[axis];
      index = index + 1 < lattice.count[axis] ? index + 1 : 0;
    }
    sampler.set(axis, std::span<const float>(coordinates).first(length));
  }
}

}  // namespace

Grid::Grid(const Objective& objective, std::vector<Ruler> rulers, std::span<const int> fastest_first)
    : objective_(objective), rulers_(std::move(rulers)) {
  std::ranges::fill(lattice_.count, 1);
  std::vector<float> nodes;
  for (int axis = 0; axis < std::ssize(rulers_); ++axis) {
    lattice_.first[axis] = static_cast<int>(nodes.size());
    lattice_.count[axis] = rulers_[axis].nodes;
    for (int i = 0; i < rulers_[axis].nodes; ++i)
      nodes.push_back(static_cast<float>(objective.problem().axes[axis].coordinate_at(rulers_[axis].at(i))));
  }
  std::ranges::fill(lattice_.stride, std::numeric_limits<Index>::max());
  for (const int axis : fastest_first)
    lattice_.stride[axis] = std::exchange(size_, size_ * lattice_.count[axis]);
  nodes_ = std::make_shared<const Buffer<float>>(objective.device(), nodes);
}

Coordinates Grid::point_of(Index number) const {
  Coordinates point{};
  for (int axis = 0; axis < std::ssize(rulers_); ++axis)
    point[axis] = rulers_[axis].at(index_along(lattice_, axis, number));
  return point;
}

Buffer<float> Grid::values() const {
  Buffer<float> values(objective_.device(), size_);
  if (const std::shared_ptr<Program> program = objective_.compile(slice_source)) {
    for (Index first = 0; first < size_; first += objective_.max_in_launch()) {
      const auto count = static_cast<int>(std::min<Index>(size_ - first, objective_.max_in_launch()));
      launch(*program, "evaluate_nodes", {count, 1}, lattice_, static_cast<int>(first), *nodes_,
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

void Grid::interpret(std::span<const Index> firsts, Index length,
                     const std::function<void(std::size_t, const Run&)>& take) const {
  // Short runs for a costly function, or a few nodes could not be shared among the threads.
  const Index longest = objective_.problem().work_of_node() > 20'000 ? 32 : Run::longest;
  const auto runs = static_cast<std::size_t>((length + longest - 1) / longest);
  cpu::parallel_for(firsts.size() * runs, objective_.problem().data ? 1 : 16,
                    [&](std::size_t begin, std::size_t end) {
                      Sampler<float> sampler(objective_.problem());
                      Run run;
                      for (std::size_t i = begin; i < end; ++i) {
                        const Index offset = static_cast<Index>(i % runs) * longest;
                        run.first = firsts[i / runs] + offset;
                        enter_run(*this, std::min(longest, length - offset), run, sampler);
                        run.values = sampler.run();
                        take(i / runs, run);
                      }
                    });
}

}  // namespace warpglass::minimise
