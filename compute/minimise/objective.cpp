#include "compute/minimise/objective.h"

#include <format>

#include "compute/device/launch.h"
#include "compute/formula/c_text.h"
#include "compute/formula/evaluator.h"

namespace warpglass {
namespace {

class CompiledObjective final : public Objective {
 public:
  CompiledObjective(Device& device, const Problem& problem, std::shared_ptr<Program> program)
      : dimension_(problem.dimension()),
        work_of_node_(problem.work_of_node()),
        constants_(device, problem.constants),
        program_(std::move(program)) {}

  void lowest_in_boxes(Lattice lattice, Boxes boxes, const Buffer<Index>& parents, Kernels kernels,
                       Buffer<float>& minima) override {
    const bool is_plane = dimension_ - boxes.fixed_axes == 2;
    const char* kernel = is_plane && kernels == Kernels::tuned ? "lowest_in_planes" : "lowest_in_boxes";
    const int lines = is_plane ? lattice.nodes : 1;
    const auto fitting = static_cast<int>(Device::most_work_in_item / (work_of_node_ * lattice.nodes));
    const int at_once = std::max(fitting / LINES_AT_ONCE, 1) * LINES_AT_ONCE;
    for (int first = 0; first < lines; first += at_once) {
      launch(*program_, kernel, {boxes.count, 1}, lattice, boxes,
             Lines{first, std::min(first + at_once, lines)}, parents, constants_, minima);
    }
  }

  void slice(Lattice lattice, int rows, Buffer<float>& values) override {
    launch(*program_, "slice", {lattice.nodes, rows}, lattice, constants_, values);
  }

 private:
  int dimension_;
  double work_of_node_;
  Buffer<float> constants_;
  std::shared_ptr<Program> program_;
};

std::vector<float> nodes_along(Lattice lattice, int axis, int count) {
  std::vector<float> nodes(count);
  for (int i = 0; i < count; ++i) nodes[i] = node_at(lattice, axis, i);
  return nodes;
}

/// Runs on one thread, on up to `lanes` boxes at a time. The lanes hold a patch of the free axes while the
/// boxes take turns, so the evaluator keeps whatever depends only on those axes.
class BoxScanner {
 public:
  static constexpr std::size_t lanes = Evaluator<float>::most_lanes;

  BoxScanner(const Problem& problem, Lattice lattice, int fixed_axes)
      : evaluator_(problem.function),
        lattice_(lattice),
        dimension_(problem.dimension()),
        fixed_axes_(fixed_axes) {}

  /// Gives box i the fixed coordinates of that number.
  void place(std::size_t i, Index number) {
    for (int digit = fixed_axes_ - 1; digit >= 0; --digit)
      take_digit(axis_of_digit(digit, dimension_), i, number);
  }

  void find_minima(std::span<float> minima) {
    if (fixed_axes_ == dimension_) {
      // Each box is one node, so the lanes hold the boxes.
      set_lanes(0, minima.size());
      std::ranges::transform(evaluator_.run(), minima.begin(), usable);
      return;
    }
    std::ranges::fill(minima, infinity());
    const Index nodes =
        dimension_ - fixed_axes_ == 2 ? Index{lattice_.nodes} * lattice_.nodes : lattice_.nodes;
    for (Index first = 0; first < nodes; first += lanes) {
      const std::size_t count = std::min<std::size_t>(lanes, nodes - first);
      for (std::size_t lane = 0; lane < count; ++lane) {
        auto number = static_cast<Index>(first + lane);
        for (int axis = dimension_ - 1; axis >= fixed_axes_; --axis) take_digit(axis, lane, number);
      }
      set_lanes(fixed_axes_, count);
      for (std::size_t i = 0; i < minima.size(); ++i) minima[i] = min_of(minima[i], lowest_in_patch(i));
    }
  }

 private:
  static float usable(float value) { return value > -infinity() ? value : infinity(); }

  void take_digit(int axis, std::size_t slot, Index& number) {
    coordinates_[axis][slot] = node_at(lattice_, axis, static_cast<int>(number % lattice_.nodes));
    number /= lattice_.nodes;
  }

  void set_lanes(int first_axis, std::size_t count) {
    for (int axis = first_axis; axis < dimension_; ++axis)
      evaluator_.set(axis, std::span<const float>(coordinates_[axis]).first(count));
  }

  float lowest_in_patch(std::size_t box) {
    for (int axis = 0; axis < fixed_axes_; ++axis) {
      if (box == 0 || coordinates_[axis][box] != coordinates_[axis][box - 1])
        evaluator_.set(axis, coordinates_[axis][box]);
    }
    const std::span<const float> values = evaluator_.run();
    // Several running minima, since each must wait for its last comparison.
    constexpr int abreast = 32;
    std::array<float, abreast> lowest{};
    lowest.fill(infinity());
    const auto take = [&](std::size_t first, int count) {
      cpu::for_each_lane(0, count, [&](int i) { lowest[i] = min_of(lowest[i], usable(values[first + i])); });
    };
    std::size_t first = 0;
    for (; first + abreast <= values.size(); first += abreast) take(first, abreast);
    take(first, static_cast<int>(values.size() - first));
    for (int half = abreast / 2; half > 0; half /= 2)
      cpu::for_each_lane(0, half, [&](int i) { lowest[i] = min_of(lowest[i], lowest[i + half]); });
    return lowest[0];
  }

  Evaluator<float> evaluator_;
  Lattice lattice_;
  int dimension_;
  int fixed_axes_;
  /// Of each box along a fixed axis, and of each lane along a free one.
  std::array<std::array<float, lanes>, most_dimensions> coordinates_{};
};

class InterpretedObjective final : public Objective {
 public:
  explicit InterpretedObjective(const Problem& problem) : problem_(&problem) {}

  void lowest_in_boxes(Lattice lattice, Boxes boxes, const Buffer<Index>& parents, Kernels /*kernels*/,
                       Buffer<float>& minima) override {
    const std::size_t grain = boxes.fixed_axes == problem_->dimension() ? 4096 : 128;
    cpu::parallel_for(boxes.count, grain, [&](std::size_t begin, std::size_t end) {
      BoxScanner scanner(*problem_, lattice, boxes.fixed_axes);
      cpu::vectorised([&] {
        for (std::size_t first = begin; first < end; first += BoxScanner::lanes) {
          const std::size_t count = std::min(BoxScanner::lanes, end - first);
          for (std::size_t i = 0; i < count; ++i)
            scanner.place(i, box_number(lattice, boxes, parents.data(), static_cast<int>(first + i)));
          scanner.find_minima({minima.data() + first, count});
        }
      });
    });
  }

  void slice(Lattice lattice, int rows, Buffer<float>& values) override {
    const std::array<std::span<const float>, 3> others{
        {{&lattice.low[2], 1}, {&lattice.low[3], 1}, {&lattice.low[4], 1}}};
    values.upload(evaluate_on_grid<float>(problem_->function, nodes_along(lattice, 0, lattice.nodes),
                                          nodes_along(lattice, 1, rows), others));
  }

 private:
  const Problem* problem_;
};

}  // namespace

std::string objective_source(const Problem& problem) {
  return std::format("#define DIMENSION {}\n{}#include \"compute/minimise/sweep_kernels.h\"\n",
                     problem.dimension(), c_function(problem.function, "objective"));
}

std::unique_ptr<Objective> make_objective(Device& device, const Problem& problem) {
  if (auto program = device.compile(objective_source(problem))) {
    return std::make_unique<CompiledObjective>(device, problem, std::move(program));
  }
  return std::make_unique<InterpretedObjective>(problem);
}

}  // namespace warpglass
