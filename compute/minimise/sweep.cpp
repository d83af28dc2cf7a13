#include "compute/minimise/sweep.h"

#include <format>
#include <map>

#include "compute/core/error.h"
#include "compute/device/launch.h"

namespace warpglass {
namespace {

constexpr double most_boxes_in_batch = 1 << 24;

}  // namespace

Sweep::Sweep(Device& device, const Problem& problem, Objective& objective, int nodes, int lowest_wanted)
    : problem_(&problem),
      objective_(&objective),
      lowest_wanted_(lowest_wanted),
      column_axes_(std::min(problem.dimension(), 2)),
      box_axes_(std::max(column_axes_, problem.dimension() - 2)),
      boxes_per_column_(box_axes_ > column_axes_ ? nodes : 1) {
  const double columns = std::pow(nodes, column_axes_);
  const double boxes =
      std::min(columns * boxes_per_column_, std::max<double>(most_boxes_in_batch, boxes_per_column_));
  const double children = problem.dimension() > 2 ? 1.0 * lowest_wanted * nodes : 0;
  blaming(children > columns ? "starts" : "grid", [&] {
    device.require_memory((4 * columns + boxes + children) * sizeof(float),
                          (columns + children) * (sizeof(float) + sizeof(Index)));
    if (std::pow(nodes, problem.dimension()) > 4e18 || children > 2e9) {
      throw InputError(std::format("{}^{} nodes, keeping {}, are too many to number", nodes,
                                   problem.dimension(), lowest_wanted));
    }
  });
  lattice_.nodes = nodes;
  for (int axis = 0; axis < problem.dimension(); ++axis) {
    lattice_.low[axis] = static_cast<float>(problem.bounds[axis].low);
    lattice_.spacing[axis] = static_cast<float>(spacing()[axis]);
  }
  columns_ = Buffer<float>(device, std::vector<float>(static_cast<std::size_t>(columns), not_a_number()));
  boxes_ = Buffer<float>(device, static_cast<std::size_t>(boxes));
}

Coordinates Sweep::spacing() const {
  Coordinates steps{};
  for (int axis = 0; axis < problem_->dimension(); ++axis)
    steps[axis] = problem_->bounds[axis].width() / (lattice_.nodes - 1);
  return steps;
}

double Sweep::evaluations() const { return share_done() * std::pow(lattice_.nodes, problem_->dimension()); }

void Sweep::advance(double share, Seconds budget, Kernels kernels) {
  const auto wanted =
      static_cast<Index>(std::ceil(std::min(share, 1.0) * static_cast<double>(columns_.size())));
  const Index most = std::clamp<Index>(wanted - columns_done_, 1, std::ssize(boxes_) / boxes_per_column_);
  batches_.run(budget, most, [&](Index count) {
    const Boxes boxes{columns_done_ * boxes_per_column_, static_cast<int>(count * boxes_per_column_),
                      box_axes_, 0};
    objective_->lowest_in_boxes(lattice_, boxes, {}, kernels, boxes_);
    launch<fold_columns>(columns_.device(), {static_cast<int>(count), 1}, columns_done_, boxes_per_column_,
                         boxes_, columns_);
    columns_.device().finish();
    columns_done_ += count;
  });
}

std::vector<Index> Sweep::lowest_indices(const std::vector<float>& values) const {
  std::vector<Index> indices;
  for (Index i = 0; i < std::ssize(values); ++i) {
    if (std::isfinite(values[i])) indices.push_back(i);
  }
  const auto end = indices.begin() + std::min<Index>(lowest_wanted_, std::ssize(indices));
  std::ranges::partial_sort(indices, end, {}, [&](Index i) { return std::pair(values[i], i); });
  indices.erase(end, indices.end());
  return indices;
}

std::vector<float> Sweep::minima_of(Boxes boxes, const Buffer<Index>& parents, Kernels kernels) {
  const double work_of_box =
      problem_->work_of_node() * std::pow(lattice_.nodes, problem_->dimension() - boxes.fixed_axes);
  const double fitting =
      parents.device().most_work_in_launch() / std::min(work_of_box, Device::most_work_in_item);
  const int all = boxes.count;
  Buffer<float> found(parents.device(), static_cast<std::size_t>(std::min<double>(fitting, all)));
  std::vector<float> minima;
  for (; boxes.first < all; boxes.first += boxes.count) {
    boxes.count = static_cast<int>(std::min<Index>(std::ssize(found), all - boxes.first));
    objective_->lowest_in_boxes(lattice_, boxes, parents, kernels, found);
    std::ranges::copy(found.download(0, boxes.count), std::back_inserter(minima));
  }
  return minima;
}

// The K lowest nodes all lie in the K lowest boxes. So split those along one more axis, keep the K lowest
// again, and go on until each box is one node. That spares the sweep's inner loop from tracking where its
// minimum was.
std::vector<Sample> Sweep::lowest_nodes(Kernels kernels) {
  Device& device = columns_.device();
  const int dimension = problem_->dimension();
  std::vector<Index> numbers = lowest_indices(columns_.download());
  for (int fixed = column_axes_ + 1; fixed <= dimension && !numbers.empty(); ++fixed) {
    const Boxes children{0, static_cast<int>(numbers.size()) * lattice_.nodes, fixed, 1};
    std::vector<Index> kept = lowest_indices(minima_of(children, Buffer<Index>(device, numbers), kernels));
    for (Index& child : kept) child = box_number(lattice_, children, numbers.data(), static_cast<int>(child));
    numbers = std::move(kept);
  }

  std::vector<Sample> nodes;
  for (Index number : numbers) {
    Coordinates point{};
    for (int digit = dimension - 1; digit >= 0; --digit, number /= lattice_.nodes) {
      const int axis = axis_of_digit(digit, dimension);
      const Interval ends = problem_->bounds[axis];
      point[axis] =
          std::lerp(ends.low, ends.high, static_cast<double>(number % lattice_.nodes) / (lattice_.nodes - 1));
    }
    nodes.push_back(problem_->sample(point));
  }
  std::ranges::stable_sort(nodes, {}, &Sample::value);
  return nodes;
}

std::vector<Sample> Sweep::local_minima(const std::vector<Sample>& lowest) const {
  // A lower neighbour would be among the lowest too, so no other node needs a look.
  const double reach = 1.5 / (lattice_.nodes - 1);
  std::multimap<double, const Sample*> seen;
  std::vector<Sample> minima;
  for (const Sample& node : lowest) {
    const double x = problem_->bounds[0].share_of(node.point[0]);
    const auto undercuts = [&](const auto& entry) {
      // Nodes that tie by symmetry differ in their last bits.
      return entry.second->value < node.value - 1e-13 * std::abs(node.value) &&
             problem_->distance(entry.second->point, node.point) < reach;
    };
    if (std::none_of(seen.lower_bound(x - reach), seen.upper_bound(x + reach), undercuts))
      minima.push_back(node);
    seen.emplace(x, &node);
  }
  return minima;
}

}  // namespace warpglass
