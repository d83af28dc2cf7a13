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
        constants_(device, problem.constants),
        program_(std::move(program)) {}

  void lowest_in_boxes(Lattice lattice, Boxes boxes, const Buffer<Index>& parents, Kernels kernels,
                       Buffer<float>& minima) override {
    const bool tuned = kernels == Kernels::tuned && dimension_ - boxes.fixed_axes == 2;
    launch(*program_, tuned ? "lowest_in_planes" : "lowest_in_boxes", {boxes.count, 1}, lattice, boxes,
           parents, constants_, minima);
  }

  void slice(Lattice lattice, int rows, Buffer<float>& values) override {
    launch(*program_, "slice", {lattice.nodes, rows}, lattice, constants_, values);
  }

 private:
  int dimension_;
  Buffer<float> constants_;
  std::shared_ptr<Program> program_;
};

std::vector<float> nodes_along(Lattice lattice, int axis, int count) {
  std::vector<float> nodes(count);
  for (int i = 0; i < count; ++i) nodes[i] = node_at(lattice, axis, i);
  return nodes;
}

/// Runs on one thread. Lanes lie along the last axis, so the evaluator keeps what depends only on that.
class BoxScanner {
 public:
  BoxScanner(const Problem& problem, Lattice lattice, int fixed_axes)
      : evaluator_(problem.function),
        lattice_(lattice),
        dimension_(problem.dimension()),
        fixed_axes_(fixed_axes),
        line_(nodes_along(lattice, dimension_ - 1, fixed_axes < dimension_ ? lattice.nodes : 0)) {}

  float lowest_in(Index number) {
    for (int digit = fixed_axes_ - 1; digit >= 0; --digit, number /= lattice_.nodes) {
      const int axis = axis_of_digit(digit, dimension_);
      evaluator_.set(axis, node_at(lattice_, axis, static_cast<int>(number % lattice_.nodes)));
    }
    lowest_.fill(infinity());
    if (line_.empty()) keep_lowest();
    for (std::size_t first = 0; first < line_.size(); first += lanes) {
      evaluator_.set(dimension_ - 1,
                     std::span<const float>(line_).subspan(first, std::min(lanes, line_.size() - first)));
      if (dimension_ - fixed_axes_ == 1) keep_lowest();
      for (int j = 0; dimension_ - fixed_axes_ == 2 && j < lattice_.nodes; ++j) {
        evaluator_.set(dimension_ - 2, node_at(lattice_, dimension_ - 2, j));
        keep_lowest();
      }
    }
    return std::ranges::min(std::span(lowest_).first(std::clamp<std::size_t>(line_.size(), 1, lanes)));
  }

 private:
  static constexpr std::size_t lanes = Evaluator<float>::most_lanes;

  void keep_lowest() {
    const std::span<const float> values = evaluator_.run();
#pragma omp simd
    for (std::size_t lane = 0; lane < values.size(); ++lane) {
      lowest_[lane] = min_of(lowest_[lane], values[lane] > -infinity() ? values[lane] : infinity());
    }
  }

  Evaluator<float> evaluator_;
  Lattice lattice_;
  int dimension_;
  int fixed_axes_;
  std::vector<float> line_;
  std::array<float, lanes> lowest_{};
};

class InterpretedObjective final : public Objective {
 public:
  explicit InterpretedObjective(const Problem& problem) : problem_(&problem) {}

  void lowest_in_boxes(Lattice lattice, Boxes boxes, const Buffer<Index>& parents, Kernels /*kernels*/,
                       Buffer<float>& minima) override {
    cpu::parallel_for(boxes.count, 16, [&](std::size_t begin, std::size_t end) {
      BoxScanner scanner(*problem_, lattice, boxes.fixed_axes);
      cpu::vectorised([&] {
        for (std::size_t i = begin; i < end; ++i) {
          minima.data()[i] =
              scanner.lowest_in(box_number(lattice, boxes, parents.data(), static_cast<int>(i)));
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
