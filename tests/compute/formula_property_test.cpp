// Random formulas, evaluated by the interpreter, OpenCL and NVRTC. Each must stay within the error that
// float32 can make. A bound on that error is carried through the formula, beside its value in double.
#include <cmath>
#include <random>

#include "compute/base/format.h"
#include "compute/simulations/minimise/brute_force/grid.h"
#include "tests/support/support.h"

namespace warpglass::test {

using namespace minimise;

namespace {

const Definitions random_definitions{{{"k", -1.75}}};

std::string random_formula(std::mt19937& random, int depth) {
  static const Settings leaves{"x", "y", "x", "y", "k", "0.25", "3", "pi"};
  static const Settings forms{"(A + B)",
                              "(A - B)",
                              "(A * B)",
                              "(A / B)",
                              "(A + B)",
                              "(A * B)",
                              "(-A)",
                              "(A)^2",
                              "(A)^-3",
                              "(A)^0.5",
                              "pow(abs(A), B)",
                              "sin(A)",
                              "cos(A)",
                              "tan(A)",
                              "asin(A / 4)",
                              "acos(A / 4)",
                              "atan(A)",
                              "atan2(A, B)",
                              "sinh(A)",
                              "cosh(A)",
                              "tanh(A)",
                              "exp(A)",
                              "log(A)",
                              "log(1 + A^2)",
                              "sqrt(A)",
                              "(A / sqrt(2 + B))",
                              "abs(A)",
                              "floor(A)",
                              "min(A, B)",
                              "max(A, B)",
                              "hypot(A, B)",
                              "(A < B)",
                              "(A >= B)",
                              "(floor(A) == floor(B))",
                              "(floor(A) != 0)",
                              "(A > 0 && B > 0)",
                              "(A > 0 || !(B < 1))",
                              "(A <= B ? A : B)",
                              "(-2)^floor(A)"};
  const auto pick = [&](const Settings& choices) { return choices[random() % choices.size()]; };
  if (depth == 0) return pick(leaves);
  std::string text;
  for (const char letter : pick(forms))
    text += letter == 'A' || letter == 'B' ? random_formula(random, random() % 4 == 0 ? 0 : depth - 1)
                                           : std::string(1, letter);
  return text;
}

struct Bounded {
  double value = 0;
  double error = 0;  ///< Infinite at a jump, or near float32's limits, where any answer may be right.
};

/// The error that the operation itself may add. It is a few units in the last place of the result. For a
/// GPU's fast functions it also grows with the argument.
double own_error(Operation operation, double a, double b, double result) {
  constexpr double unit = 1e-6;
  if (operation == Operation::floor || operation == Operation::logical_not || operation >= Operation::less)
    return 0;
  if (operation == Operation::sin || operation == Operation::cos) return unit * (1 + std::abs(a));
  if (operation == Operation::log) return unit * (1 + std::abs(result));
  const double growth = operation == Operation::exp ? a : (operation == Operation::pow && a != 0 ? b : 0);
  return unit * std::abs(result) * (1 + std::abs(growth)) + 1e-30;
}

Bounded propagate(Operation operation, const std::array<Bounded, 3>& operands) {
  const Bounded a = operands[0], b = operands[1], c = operands[2];
  if (std::isinf(a.error + b.error + c.error)) return {0, unlimited};
  Bounded result;
  visit_operation<double>(operation, [&](auto work) {
    result.value = work(a.value, b.value, c.value);
    for (int corner = 0; corner < 8; ++corner) {
      const auto moved = [corner](Bounded each, int bit) {
        return each.value + ((corner & bit) != 0 ? each.error : -each.error);
      };
      const double other = work(moved(a, 1), moved(b, 2), moved(c, 4));
      if (std::isnan(other) != std::isnan(result.value)) result.error = unlimited;
      if (!std::isnan(other - result.value))
        result.error = std::max(result.error, std::abs(other - result.value));
    }
  });
  if (std::isnan(result.value)) return result;
  result.error += own_error(operation, std::isnan(a.value) ? 0 : a.value, std::isnan(b.value) ? 0 : b.value,
                            result.value);
  const double size = std::abs(result.value);
  return size > 1e15 || (size > 0 && size < 1e-15) || result.error > std::min(1e-3 * std::max(size, 1.0), 0.1)
             ? Bounded{0, unlimited}
             : result;
}

Bounded bounded(const Formula& formula, const Coordinates& point) {
  std::vector<Bounded> values;
  for (const Formula::Node& node : formula.nodes()) {
    std::array<Bounded, 3> operands{};
    for (int i = 0; i < operand_count(node.operation); ++i) operands.at(i) = values[node.operands.at(i)];
    const double leaf =
        node.operation == Operation::variable ? static_cast<float>(point.at(node.index)) : node.value;
    const double rounding =
        std::isnan(leaf) ? 0
                         : (std::abs(leaf) < 1e15 ? std::abs(leaf - static_cast<float>(leaf)) : unlimited);
    values.push_back(operand_count(node.operation) > 0 ? propagate(node.operation, operands)
                                                       : Bounded{leaf, rounding});
  }
  return values.back();
}

}  // namespace

ON_EVERY_BACKEND("Random formulas agree with the interpreter and with double precision") {
  constexpr int per_program = 20;  // This many formulas share one ?: chain, and so one compilation.
  int points = 0;
  int checked = 0;
  int numbers = 0;
  for (unsigned seed = 1; seed <= (is_opencl_on_cpu(device) ? 4U : 15U); ++seed) {
    std::mt19937 random(seed);
    std::vector<std::string> texts;
    std::string chain;
    for (int i = 0; i < per_program; ++i)
      chain += formatted("z == {} ? {} : ", i, texts.emplace_back(random_formula(random, 1 + i % 5)));
    const auto problem = std::make_shared<const Problem>(
        SearchSettings{.function = {chain + "0"}, .bounds = {Value::List(3, Value::pair(0, 1))}},
        random_definitions);
    const auto grid_on = [&](Device& each) {
      return Grid(Objective(each, problem),
                  {{{-2.9, 2.63}, 12}, {{-2.31, 2.77}, 11}, {{0, per_program - 1}, per_program}},
                  std::array{0, 1, 2});
    };
    const Grid grid = grid_on(device);
    const std::vector<float> own = grid.values().download();
    const std::vector<float> interpreted = grid_on(*device_for(Backend::cpu)).values().download();
    for (int i = 0; i < per_program; ++i) {
      const Formula formula(texts[i], usual_axis_names, random_definitions);
      int wrong = 0;
      for (Index node = i * grid.layout().stride[2]; node < (i + 1) * grid.layout().stride[2];
           ++node, ++points) {
        const auto [value, error] = bounded(formula, grid.point_of(node));
        if (std::isinf(error)) continue;
        ++checked;
        numbers += std::isnan(value) ? 0 : 1;
        for (const float found : {own[node], interpreted[node]})
          wrong += (std::isnan(value) ? std::isnan(found) : std::abs(found - value) <= error) ? 0 : 1;
      }
      INFO("seed " << seed << ": " << texts[i]);
      CHECK(wrong == 0);
    }
  }
  CHECK(checked > 0.8 * points);
  CHECK(numbers > 0.6 * points);
}

}  // namespace warpglass::test
