#include "compute/simulations/minimise/objective.h"

#include "compute/base/format.h"
#include "compute/formula/c_text.h"

namespace warpglass::minimise {
namespace {

/// The data's count comes just before them, and they start on a whole float4.
std::size_t first_datum(const Problem& problem) { return (problem.constants.size() / 4 + 1) * 4; }

/// The formula's grids and series follow the data, and the mask's follow those.
std::size_t first_of_files(const Problem& problem) {
  return first_datum(problem) + (problem.data ? 4 * problem.data->size() : 0);
}

std::vector<float> constants_of(const Problem& problem) {
  std::vector<float> numbers = problem.constants;
  numbers.resize(first_datum(problem));
  if (problem.data) {
    const Data& data = *problem.data;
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
      constants_(std::make_shared<const Buffer<float>>(device, constants_of(*problem_))) {}

Objective Objective::reordered(std::span<const int> order) const {
  Objective result = *this;
  result.problem_ = std::make_shared<const Problem>(problem_->reordered(order));
  return result;
}

std::shared_ptr<Program> Objective::compile(std::string_view kernels) const {
  return device().compile(objective_source(*problem_).append(kernels));
}

std::int64_t Objective::max_in_launch() const {
  // The interpreter has no watchdog to fear, but the window waits for it.
  const double turns = device().backend() == Backend::cpu ? 5e7 : device().max_work_per_launch();
  return std::max<std::int64_t>(static_cast<std::int64_t>(turns / problem_->work_of_node()), 1);
}

int Objective::max_in_item() const {
  return std::max(static_cast<int>(Device::max_work_per_thread / problem_->work_of_node()), 1);
}

std::string objective_source(const Problem& problem) {
  std::string text = formatted("#define DIMENSION {}\n", problem.dimension()) +
                     c_function(problem.formula, "formula", first_of_files(problem));
  if (problem.valid)
    text += "#define IS_MASKED\n" +
            c_function(*problem.valid, "is_valid", first_of_files(problem) + packed_size(problem.formula));
  if (problem.data) text += formatted("#define FIRST_DATUM {}\n", first_datum(problem));
  return text;
}

}  // namespace warpglass::minimise
