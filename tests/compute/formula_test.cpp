// Formulas: their grammar, their error messages, and their values by every means of evaluation.
#include "compute/formula/formula.h"

#include <cmath>

#include "compute/device/cuda/nvrtc.h"
#include "compute/formula/evaluator.h"
#include "compute/simulations/minimise/search.h"
#include "tests/support/support.h"

namespace warpglass::test {

using namespace minimise;

namespace {

const std::vector<std::string> x_and_y{"x", "y"};
const std::string every_operation =
    "sin(x) + cos(y) + tan(x / 3) + asin(x / 3) + acos(y / 3) + atan(x) + atan2(y, x) + sinh(x) + cosh(y) + "
    "tanh(x) + "
    "exp(y) + log(3 + x) + sqrt(3 + y) + abs(x) + floor(y) + min(x, y) * max(x, y) + pow(3 + x, y) + "
    "(-2)^floor(x) + "
    "hypot(x, y) + x^3 / sqrt(3 + x) + (x < y) + 2 * (x >= 0) + (floor(x) == 0) + (floor(y) != 0) + (x > 0 "
    "&& y > 0) + "
    "(x <= 0 || y < 0) + !(x > 1) + (y > 0 ? x : -x) + log10(3 + x) + log2(3 + y) + erf(x) + ceil(y) + "
    "round(x) + sign(y) + mod(x, 0.7) + clamp(y, -1, 0.5)";

double at(const std::string& text, double x, double y = 0, const Definitions& definitions = {}) {
  return Formula(text, x_and_y, definitions)(std::array{x, y});
}

std::string complaint(const std::string& text, const Definitions& definitions = {}) {
  return refusal([&] { at(text, 0, 0, definitions); });
}

}  // namespace

TEST_CASE("The less usual functions have their values, and yield to a scene's own names") {
  CHECK(at("log10(x) + log2(y)", 1000, 8) == 6);
  CHECK(at("mod(x, 3)", -1) == 2);
  CHECK(at("100 * ceil(x) + 10 * round(x) + sign(x)", -1.6) == -121);
  CHECK(at("clamp(x, 0, 2) + clamp(y, 0, 2)", 5, -5) == 2);
  CHECK(std::abs(at("erf(x)", 1) - 0.8427007929) < 1e-10);
  CHECK(at("sign * x", 3, 0, {{{"sign", -1}}}) == -3);
}

TEST_CASE("Formulas follow the usual rules of precedence") {
  CHECK(at("-x^2", 3) == -9);
  CHECK(at("2^3^2", 0) == 512);
  CHECK(at("2**x**2", 3) == 512);
  CHECK(at("1/2", 0) == 0.5);
  CHECK(at("2^-x", 2) == 0.25);
  CHECK(at("x^-2 + x^0 + x^0.5 + x^7", 4) == 0.0625 + 1 + 2 + 16384);
  CHECK(at("8 - x - 1", 2) == 5);
  CHECK(at("8 / x / 2", 2) == 2);
  CHECK(at("x < 1 ? 10 : x < 2 ? 20 : 30", 1.5) == 20);
  CHECK(at("1 || x && 0", 0) == 1);
  CHECK(at("!x + (x >= 0) + (x != 0)", 0) == 2);
  CHECK(at("max(x, 1, y) + 1e-1 + .5", 0, 7) == 7 + 0.1 + 0.5);
  CHECK(at("cos(pi) + log(e)", 0) == 0);
}

TEST_CASE("Formulas use a scene's constants and sub-formulas") {
  const Definitions definitions{{{"a", 2}}, {{"twice", "a * r"}, {"r", "hypot(x, y)"}}};
  CHECK(at("twice + r", 3, 4, definitions) == 15);
}

TEST_CASE("A bad formula is refused with its cause and column") {
  CHECK_MENTIONS(complaint("1 + dma", {{{"dam", 5}}}),
                 "column 5, at 'dma': unknown name 'dma'; did you mean 'dam'?");
  CHECK_MENTIONS(complaint("sinn(x)"), "unknown function 'sinn'; did you mean 'sin'?");
  CHECK_MENTIONS(complaint("(x + 1"), "column 7, at the end of '(x + 1': expected ')'");
  CHECK_MENTIONS(complaint("2x"), "operator such as * is missing");
  CHECK_MENTIONS(complaint("atan2(x)"), "takes 2 arguments, not 1");
  CHECK_MENTIONS(complaint("0 < x < 1"), "do not chain");
  CHECK_MENTIONS(complaint("0,5"), "decimals take a point");
  CHECK_MENTIONS(complaint(" "), "empty");
  CHECK_MENTIONS(complaint("a", {{}, {{"a", "b"}, {"b", "1 + a"}}}), "formulas.b: column 5");
  CHECK_MENTIONS(complaint(std::string(100'000, '(')), "nested over");
  CHECK_MENTIONS(complaint(std::string(100'000, '-')), "nested over");
}

TEST_CASE("A bad formula says which of its letters to underline") {
  const auto fault_in = [](const std::string& text) {
    try {
      at(text, 0);
    } catch (const InputError& error) {
      return error.fault().value_or(FormulaFault{});
    }
    return FormulaFault{};
  };
  const FormulaFault name = fault_in("1 + depth * x");
  CHECK(std::tuple(name.start, name.length, name.is_unknown_name) == std::tuple(4U, 5U, true));
  const FormulaFault function = fault_in("x + sinn(y)");
  CHECK(std::tuple(function.start, function.length, function.is_unknown_name) == std::tuple(4U, 4U, false));
  CHECK(fault_in("(x + 1").start == 6);
  CHECK(fault_in("(x + 1").cause == "expected ')'");
}

TEST_CASE("SIMD lanes give the values of single points, whichever variables a formula uses") {
  std::vector<double> xs(601);
  for (std::size_t i = 0; i < xs.size(); ++i) xs[i] = -2 + 0.0066 * static_cast<double>(i);
  const std::vector<double> ys{-1.5, 0.25, 1.75};
  for (const std::string& text : {every_operation, std::string("y"), std::string("x"), std::string("2")}) {
    const Formula formula(text, x_and_y, {});
    std::vector<double> expected;
    for (const double y : ys) {
      for (const double x : xs) expected.push_back(formula(std::array{x, y}));
    }
    CHECK(evaluate_on_grid<double>(formula, xs, ys) == expected);
  }
}

ON_EVERY_BACKEND("A device gives every operation the meaning that it has in double") {
  const Snapshot result =
      run(device, "minimise",
          {"function=" + every_operation, "bounds=[[-2,2],[-2,2]]", "grid=2", "method=brute-force"});
  const Formula formula(every_operation, x_and_y, {});
  CHECK(mean_error(result, "landscape", [&](double x, double y) { return formula(std::array{x, y}); }) <
        1e-5);
}

TEST_CASE(
    "Vector sin, cos, exp and log are right to a few units in the last place, and treat x and y alike") {
  std::vector<float> points{0, 1, -1, 1e-30F, 88, -80, 1e9F, INFINITY, NAN};
  for (int i = 0; i < 600; ++i) points.push_back(0.17F * static_cast<float>(i) - 50);
  for (const std::string name : {"sin", "cos", "exp", "log"}) {
    const Formula of_x(name + "(x)", x_and_y, {});
    const std::vector<float> along = evaluate_on_grid<float>(of_x, points, std::array{0.0F});
    const std::vector<float> up =
        evaluate_on_grid<float>(Formula(name + "(y)", x_and_y, {}), std::array{0.0F}, points);
    for (std::size_t i = 0; i < points.size(); ++i) {
      const auto exact = static_cast<float>(of_x(std::array<double, 2>{points[i], 0}));
      INFO(name << " of " << points[i]);
      CHECK((std::isnan(exact) ? std::isnan(along[i])
                               : along[i] == exact || std::abs(along[i] / exact - 1) < 5e-7));
      CHECK((along[i] == up[i] || std::isnan(exact)));
    }
  }
}

#if WARPGLASS_HAS_CUDA
TEST_CASE("NVRTC compiles the search kernels in every dimension, and constants stay out of the text") {
  for (int dimension = 1; dimension <= max_dimensions; ++dimension) {
    const SearchSettings settings{
        .function = {dimension == 2 ? every_operation : "k * " + usual_axis_names[dimension - 1] + " + 1/0"},
        .bounds = {Value::List(dimension, Value::pair(0, 1))}};
    const std::string source = objective_source(Problem(settings, {{{"k", 1}}}));
    CHECK(source == objective_source(Problem(settings, {{{"k", 2}}})));
    for (const std::string& kernels : {grid_search_source(dimension > 3 ? 4 : 1, std::max(dimension, 2)),
                                       DeviceSimplexBatch::source(dimension)})
      CHECK(compile_with_nvrtc(source + kernels, 75).starts_with("\177ELF"));
  }
}
#endif

}  // namespace warpglass::test
