// Turns a problem into kernel source, and packs its numbers into one buffer. The buffer holds the scene's
// constants, then a fit's data, then any grids and series that the formulas read.
#include "compute/simulations/minimise/problem/objective.h"

#include "compute/base/format.h"
#include "compute/formula/c_text.h"

namespace warpglass::minimise {
namespace {

/// Where a fit's data start in the buffer. They are aligned for float4 loads, and their count comes just
/// before them.
std::size_t data_offset(const Problem& problem) { return (problem.constants.size() / 4 + 1) * 4; }

/// Where the formula's grids and series start in the buffer. The mask's follow them.
std::size_t files_offset(const Problem& problem) {
  return data_offset(problem) + (problem.data ? 4 * problem.data->size() : 0);
}

std::vector<float> packed_constants(const Problem& problem) {
  std::vector<float> numbers = problem.constants;
  numbers.resize(data_offset(problem));
  if (problem.data) {
    const FitData& data = *problem.data;
    numbers.back() = static_cast<float>(data.size());
    for (std::size_t i = 0; i < data.size(); ++i) {
      for (const double number : {data.x[i], data.y[i], data.value[i], data.weight[i]})
        numbers.push_back(static_cast<float>(number));
    }
  }
  std::ranges::copy(packed_files(problem.formula), std::back_inserter(numbers));
  if (problem.valid) std::ranges::copy(packed_files(*problem.valid), std::back_inserter(numbers));
  return numbers;
}

}  // namespace

Objective::Objective(Device& device, std::shared_ptr<const Problem> problem)
    : problem_(std::move(problem)),
      constants_(std::make_shared<const Buffer<float>>(device, packed_constants(*problem_))) {}

Objective Objective::reordered(std::span<const int> order) const {
  Objective result = *this;
  result.problem_ = std::make_shared<const Problem>(problem_->reordered(order));
  return result;
}

std::shared_ptr<Program> Objective::compile(std::string_view kernels) const {
  return device().compile(objective_source(*problem_).append(kernels));
}

std::int64_t Objective::max_evaluations_per_launch() const {
  // The CPU has no watchdog, but the window waits for each batch, so batches stay short there too.
  const double max_work = device().backend() == Backend::cpu ? 5e7 : device().max_work_per_launch();
  return std::max<std::int64_t>(static_cast<std::int64_t>(max_work / problem_->work_per_evaluation()), 1);
}

int Objective::max_evaluations_per_thread() const {
  return std::max(static_cast<int>(Device::max_work_per_thread / problem_->work_per_evaluation()), 1);
}

std::string objective_source(const Problem& problem) {
  std::string text = formatted("#define DIMENSION {}\n", problem.dimension()) +
                     c_function(problem.formula, "formula", files_offset(problem));
  if (problem.valid)
    text += "#define IS_MASKED\n" +
            c_function(*problem.valid, "is_valid", files_offset(problem) + packed_size(problem.formula));
  if (problem.data) text += formatted("#define DATA_OFFSET {}\n", data_offset(problem));
  return text;
}

}  // namespace warpglass::minimise
