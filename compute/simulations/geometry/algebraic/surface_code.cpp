// Turns a formula's graph into steps: on Bernstein coefficients if it is a polynomial, and else on intervals.
#include "compute/simulations/geometry/algebraic/surface_code.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "compute/base/error.h"
#include "compute/base/format.h"

namespace warpglass::algebraic {
namespace {

using Nodes = std::span<const Formula::Node>;

static_assert(OP_NOT == static_cast<int>(Operation::logical_not) &&
              OP_SERIES == static_cast<int>(Operation::series) &&
              OP_MOD == static_cast<int>(Operation::mod) && OP_GRID == static_cast<int>(Operation::grid) &&
              OP_CLAMP == static_cast<int>(Operation::clamp));

bool varies(const Formula::Node& node) { return (node.depends_on & 7U) != 0; }

/// The value of each node that is the same all over space.
std::vector<double> fixed_values(const Formula& formula, double time) {
  std::vector<double> values;
  for (const Formula::Node& node : formula.nodes()) {
    double value = node.operation == Operation::variable ? time : node.value;
    if (!varies(node) && operand_count(node.operation) > 0) {
      const std::array<int, 3>& at = node.operands;
      formula.visit<double>(node,
                            [&](auto work) { value = work(values[at[0]], values[at[1]], values[at[2]]); });
    }
    values.push_back(value);
  }
  return values;
}

/// The result is above max_degree if it is not a polynomial.
double degree_of(Nodes nodes, std::span<const double> values) {
  std::vector<double> degrees;
  for (const Formula::Node& node : nodes) {
    const int a = node.operands[0];
    const int b = node.operands[1];
    const auto degree = [&]() -> double {
      if (!varies(node)) return 0;
      switch (node.operation) {
        case Operation::variable: return 1;
        case Operation::negate: return degrees[a];
        case Operation::add:
        case Operation::subtract: return std::max(degrees[a], degrees[b]);
        case Operation::multiply: return degrees[a] + degrees[b];
        case Operation::divide: return varies(nodes[b]) ? unlimited : degrees[a];
        case Operation::pow:
          if (varies(nodes[b]) || !(values[b] >= 0) || values[b] != std::floor(values[b])) return unlimited;
          return degrees[a] * std::max(values[b], 1.0);
        default: return unlimited;
      }
    };
    degrees.push_back(degree());
  }
  return degrees.back();
}

/// The steps of a polynomial, whose operands are still the numbers of earlier steps.
///
/// A product by a constant takes no step: the factor is carried along until a sum needs it. Each sum is also
/// scaled by a power of two, which rounds nothing, so that floats do not overflow in a ball of any radius.
class PolynomialSteps {
 public:
  /// `factor` times the result of a step. Within the ball, that result is no larger than `bound`.
  struct Term {
    int step = 0;
    int degree = 0;
    long double factor = 1;
    long double bound = 1;

    [[nodiscard]] Term times(long double number) const { return {step, degree, factor * number, bound}; }
  };

  PolynomialSteps(SurfaceCode& code, double radius)
      : code_(&code), bits_per_degree_(std::min(80 / code.degree, 4)) {
    const double scale = std::ldexp(radius, bits_per_degree_ - std::ilogb(radius) - 1);
    code.numbers = {scale, 0};
    coordinate_ = {0, 1, radius / scale, scale};
  }

  Term coordinate(int axis) {
    return {add({.operation = POLYNOMIAL_COORDINATE, .a = axis}, 2), 1, coordinate_.factor,
            coordinate_.bound};
  }

  Term sum(Term a, Term b) {
    if (a.degree < b.degree) std::swap(a, b);
    return combined(POLYNOMIAL_SUM, a, b, a.degree + 1 + (b.degree + 1) * (a.degree - b.degree + 1));
  }

  Term shifted(Term a, double number) {
    return combined(POLYNOMIAL_SHIFT, a, {a.step, 0, number, 1}, 2 * (a.degree + 1));
  }

  Term product(Term a, Term b) {
    const bool is_square = a.step == b.step;
    // The longer polynomial goes in the inner loop.
    if (a.degree > b.degree) std::swap(a, b);
    const int step = add(
        {is_square ? POLYNOMIAL_SQUARE : POLYNOMIAL_PRODUCT, 0, a.step, b.step, a.step, a.degree, b.degree},
        (a.degree + 1) * (b.degree + 1) / (is_square ? 2 : 1));
    return {step, a.degree + b.degree, a.factor * b.factor, a.bound * b.bound};
  }

  Term power(Term base, int exponent) {
    if (exponent <= 1) return exponent == 1 ? base : shifted(base.times(0), 1);
    const Term half = power(base, exponent / 2);
    const Term square = product(half, half);
    return exponent % 2 == 0 ? square : product(square, base);
  }

 private:
  int add(SurfaceStep step, int cost) {
    code_->steps.push_back(step);
    code_->cost += cost;
    return static_cast<int>(code_->steps.size()) - 1;
  }

  Term combined(PolynomialOperation operation, Term a, Term b, int cost) {
    const long double bound = std::abs(a.factor) * a.bound + std::abs(b.factor) * b.bound;
    const bool is_scaled = bound > 0 && std::isfinite(bound);
    const long double factor =
        is_scaled ? std::ldexp(1.0L, std::ilogb(bound) + 1 - bits_per_degree_ * a.degree) : 1;
    const auto number = static_cast<int>(code_->numbers.size());
    code_->numbers.push_back(static_cast<double>(a.factor / factor));
    code_->numbers.push_back(static_cast<double>(b.factor / factor));
    return {add({operation, 0, a.step, b.step, a.step, a.degree, b.degree, number}, cost), a.degree, factor,
            bound / factor};
  }

  SurfaceCode* code_;
  int bits_per_degree_;
  Term coordinate_;
};

SurfaceCode polynomial_code(Nodes nodes, std::span<const double> values, int degree, double radius) {
  SurfaceCode code{.degree = degree};
  PolynomialSteps steps(code, radius);
  std::vector<PolynomialSteps::Term> terms(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Formula::Node& node = nodes[i];
    if (!varies(node)) continue;
    const int a = node.operands[0];
    const int b = node.operands[1];
    const double sign = node.operation == Operation::subtract ? -1 : 1;
    const bool is_sum = node.operation == Operation::add || node.operation == Operation::subtract;
    if (node.operation == Operation::variable) {
      terms[i] = steps.coordinate(node.index);
    } else if (node.operation == Operation::negate) {
      terms[i] = terms[a].times(-1);
    } else if (node.operation == Operation::divide) {
      terms[i] = terms[a].times(1.0L / values[b]);
    } else if (node.operation == Operation::pow) {
      terms[i] = steps.power(terms[a], static_cast<int>(values[b]));
    } else if (!varies(nodes[a])) {
      terms[i] = is_sum ? steps.shifted(terms[b].times(sign), values[a]) : terms[b].times(values[a]);
    } else if (!varies(nodes[b])) {
      terms[i] = is_sum ? steps.shifted(terms[a], sign * values[b]) : terms[a].times(values[b]);
    } else {
      terms[i] = is_sum ? steps.sum(terms[a], terms[b].times(sign)) : steps.product(terms[a], terms[b]);
    }
  }
  // A positive factor changes neither the roots nor the sides.
  if (terms.back().factor <= 0 || !std::isfinite(terms.back().factor)) steps.shifted(terms.back(), 0);
  return code;
}

/// Adds a grid's values, and the numbers that grid_step() of interval_kernels.h reads.
void add_grid(SurfaceCode& code, const Lookup& lookup, bool interpolates) {
  const Samples& samples = lookup.samples();
  const auto [x, y] = lookup.extent();
  const auto [columns, rows] = samples.cells;
  Interval range{unlimited, -unlimited};
  Point step;
  bool has_gaps = false;
  for (std::size_t i = 0; i < samples.values.size(); ++i) {
    const double value = samples.values[i];
    range = {std::fmin(range.low, value), std::fmax(range.high, value)};
    has_gaps = has_gaps || std::isnan(value);
    if (i % columns > 0) step.x = std::fmax(step.x, std::abs(value - samples.values[i - 1]));
    if (i / columns > 0) step.y = std::fmax(step.y, std::abs(value - samples.values[i - columns]));
  }
  // Across a gap, one value says nothing of the next. A float holds the start exactly, in blocks of 1,024.
  const double jump = has_gaps ? range.width() : (interpolates ? 1e-6 * range.width() : step.x + step.y);
  const std::size_t blocks = (code.grids.size() + 1023) / 1024;
  code.grids.resize(1024 * blocks);
  code.numbers.insert(code.numbers.end(),
                      {static_cast<double>(blocks), 1.0 * columns, 1.0 * rows, range.low, range.high,
                       step.x * columns / x.width(), step.y * rows / y.width(), jump});
  for (const double number : {x.low, y.low, columns / x.width(), rows / y.width()})
    code.grids.push_back(static_cast<float>(number));
  code.grids.insert(code.grids.end(), samples.values.begin(), samples.values.end());
}

SurfaceCode interval_code(const Formula& formula, std::span<const double> values, double radius) {
  const Nodes nodes = formula.nodes();
  SurfaceCode code{.numbers = {radius}};
  std::vector<int> step_of(nodes.size());
  std::map<std::pair<int, Operation>, int> grid_numbers;
  const auto next_number = [&] { return static_cast<int>(code.numbers.size()); };
  // A number gets its step just before it is used, so that it holds no place in the workspace for long.
  const auto operand = [&](int node) {
    if (varies(nodes[node])) return step_of[node];
    code.steps.push_back({.operation = OP_NUMBER, .number = next_number()});
    code.numbers.push_back(values[node]);
    return static_cast<int>(code.steps.size()) - 1;
  };
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Formula::Node& node = nodes[i];
    if (!varies(node)) continue;
    SurfaceStep step{.operation = static_cast<int>(node.operation), .number = node.index};
    const int count = operand_count(node.operation);
    if (count > 0) step.a = operand(node.operands[0]);
    step.b = count > 1 ? operand(node.operands[1]) : step.a;
    step.c = count > 2 ? operand(node.operands[2]) : step.a;
    if (node.operation == Operation::series)
      throw InputError("a series is a function of t, so a surface cannot give it x, y or z");
    if (reads_file(node.operation)) {
      const auto [entry, is_new] = grid_numbers.try_emplace({node.index, node.operation}, next_number());
      if (is_new) add_grid(code, formula.lookups()[node.index], node.operation == Operation::grid);
      step.number = entry->second;
    }
    step_of[i] = static_cast<int>(code.steps.size());
    code.steps.push_back(step);
    code.cost += 20;
  }
  return code;
}

/// Gives each step a place in the workspace, which a later step takes over once nothing more reads it.
void place_steps(SurfaceCode& code) {
  const auto has_operands = [&](const SurfaceStep& step) {
    return code.is_polynomial() ? step.operation != POLYNOMIAL_COORDINATE : step.operation > OP_VARIABLE;
  };
  const auto size_of = [&](const SurfaceStep& step) {
    if (!code.is_polynomial()) return 3;
    // A gradient takes four places, whatever the degree.
    return std::max(step.degree_a + (step.operation >= POLYNOMIAL_PRODUCT ? step.degree_b : 0) + 1, 4);
  };
  std::vector<SurfaceStep>& steps = code.steps;
  std::vector<std::size_t> last_reader(steps.size());
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (has_operands(steps[i]))
      last_reader[steps[i].a] = last_reader[steps[i].b] = last_reader[steps[i].c] = i;
  }
  std::multimap<int, int> free_places;  // By their size.
  for (std::size_t i = 0; i < steps.size(); ++i) {
    SurfaceStep& step = steps[i];
    const auto free = free_places.extract(size_of(step));
    step.out = free ? free.mapped() : std::exchange(code.workspace_size, code.workspace_size + size_of(step));
    if (!has_operands(step)) continue;
    for (int* operand : {&step.a, &step.b, &step.c}) {
      const SurfaceStep& source = steps[*operand];
      if (last_reader[*operand] == i) {
        free_places.emplace(size_of(source), source.out);
        last_reader[*operand] = 0;
      }
      *operand = source.out;
    }
  }
}

}  // namespace

SurfaceCode translate(const Formula& formula, double radius, double time) {
  const Nodes nodes = formula.nodes();
  if (!varies(nodes.back()))
    throw InputError("the surface is where this formula is 0, so it must depend on x, y or z");
  const std::vector<double> values = fixed_values(formula, time);
  const double degree = degree_of(nodes, values);
  SurfaceCode code;
  if (degree <= max_degree) code = polynomial_code(nodes, values, static_cast<int>(degree), radius);
  // Intervals cope with the infinite numbers of x / 0, as a slider passes zero.
  if (!code.is_polynomial() ||
      !std::ranges::all_of(code.numbers, [](double each) { return std::isfinite(each); }))
    code = interval_code(formula, values, radius);
  place_steps(code);
  constexpr int max_workspace = 4096;
  if (code.workspace_size > max_workspace)
    throw InputError(
        formatted("the formula is too large: each ray would hold {} numbers at once, and the limit "
                  "is {}. Write it in factors, if it has any",
                  code.workspace_size, max_workspace));
  return code;
}

}  // namespace warpglass::algebraic
