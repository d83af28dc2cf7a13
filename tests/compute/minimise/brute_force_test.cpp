#include <cmath>

#include "compute/base/format.h"
#include "compute/simulations/minimise/search.h"
#include "tests/support/support.h"

namespace warpglass::test {

using namespace minimise;

namespace {

/// Every node of a small grid, in double.
struct Census {
  Census(const Problem& problem, std::span<const Ruler> rulers) {
    int count = 1;
    for (const Ruler& ruler : rulers) count *= ruler.nodes;
    for (int number = 0; number < count; ++number) {
      std::array<int, max_dimensions> index{};
      Coordinates point{};
      for (int axis = 0, rest = number; axis < problem.dimension(); rest /= rulers[axis++].nodes)
        point[axis] = rulers[axis].at(index.at(axis) = rest % rulers[axis].nodes);
      const double value = problem.sample(point).value;
      const bool is_masked = problem.valid && (*problem.valid)(problem.coordinates_at(point)) == 0;
      masked += is_masked ? 1 : 0;
      skipped += !is_masked && value == unlimited ? 1 : 0;
      if (value != unlimited) nodes.emplace_back(static_cast<float>(value), index);
    }
    std::ranges::sort(nodes);
  }

  /// The lowest over all but these axes, first axis fastest; 1e9 where there is none.
  [[nodiscard]] std::vector<float> lowest(std::span<const Ruler> rulers, const std::vector<int>& axes) const {
    std::size_t size = 1;
    for (const int axis : axes) size *= rulers[axis].nodes;
    std::vector<float> cells(size, 1e9F);
    for (const auto& [value, index] : nodes) {
      std::size_t cell = 0;
      for (std::size_t i = axes.size(); i-- > 0;) cell = cell * rulers[axes[i]].nodes + index.at(axes[i]);
      cells[cell] = std::min(cells[cell], value);
    }
    return cells;
  }

  std::vector<std::pair<float, std::array<int, max_dimensions>>> nodes;
  double masked = 0;
  double skipped = 0;
};

std::vector<float> filled(const Field& field) {
  std::vector<float> values = field.values->download();
  std::ranges::replace_if(values, [](float value) { return std::isnan(value); }, 1e9F);
  return values;
}

void check_sweep(Device& device, const SearchSettings& settings) {
  const auto problem = std::make_shared<const Problem>(settings, Definitions{});
  const Plan plan = Plan::of(*problem, settings, settings.grid);
  const Census census(*problem, plan.rulers);
  const int dimension = problem->dimension();
  for (const Kernels kernels : {Kernels::tuned, Kernels::portable}) {
    INFO(settings.function.text << ", valid where " << settings.valid.text << ", kernels "
                                << static_cast<int>(kernels));
    Sweep sweep(Objective(device, problem), plan.rulers, plan.order, plan.all_pairs);
    while (!sweep.finished()) sweep.advance(sweep.fraction_done() + 0.3, Seconds(1), kernels);
    CHECK(std::pair(sweep.skipped(), sweep.masked()) == std::pair(census.skipped, census.masked));
    for (int pair = 0; pair < dimension * dimension; ++pair) {
      const int a = pair % dimension;
      const int b = pair / dimension;
      if ((a != b || dimension == 1) && (plan.all_pairs || std::max(a, b) < 3))
        CHECK(largest_difference(filled(sweep.projection(a, b, {2000, 2000})),
                                 census.lowest(plan.rulers, a == b ? std::vector{a} : std::vector{a, b})) <
              4e-6);
    }
    if (dimension > 2)
      CHECK(largest_difference(filled(sweep.volume()),
                               census.lowest(plan.rulers, {plan.order[0], plan.order[1], plan.order[2]})) <
            4e-6);
    Descent descent = sweep.descent(30);
    while (!descent.finished()) descent.advance();
    std::vector<float> found;
    std::vector<float> expected;
    for (const Sample& node : descent.nodes()) found.push_back(static_cast<float>(node.value));
    for (std::size_t i = 0; i < std::min<std::size_t>(census.nodes.size(), 30); ++i)
      expected.push_back(census.nodes[i].first);
    CHECK(largest_difference(found, expected) < 4e-6);
  }
}

}  // namespace

ON_EVERY_BACKEND(
    "Tuned and portable sweeps keep exactly the projections and the lowest nodes, at awkward sizes") {
  const std::array terms{"sin(3 * x + 1)", " + 0.7 * cos(2 * y + x)", " + 0.3 * z * sin(y)", " + 0.1 * v * x",
                         " + 0.17 * (w - 0.3 * v * z)^2"};
  const std::array<std::vector<int>, max_dimensions> counts{
      {{1001}, {259, 33}, {35, 3, 41}, {5, 9, 7, 19}, {7, 6, 5, 11, 17}}};
  SearchSettings settings{.function = {""}, .grid = 2};
  for (int dimension = 1; dimension <= max_dimensions; ++dimension) {
    settings.function.text += terms.at(dimension - 1);
    settings.bounds.source = Value::List(dimension, Value::pair(-1, 2));
    check_sweep(device, settings);
    Value::List rows;
    for (const int count : counts.at(dimension - 1))
      rows.emplace_back(Value::List{0.2, 2, count, count % 3 == 0 ? "log" : "linear"});
    settings.bounds.source = rows;
    check_sweep(device, settings);
  }
  settings.all_pairs = false;
  check_sweep(device, settings);
  settings.all_pairs = true;
  settings.triple = {5, 2, 4};
  check_sweep(device, settings);
}

ON_EVERY_BACKEND("Sweeps skip and count what is masked, NaN or infinite, at awkward sizes") {
  const std::string pitted = "x + y * z + sqrt(v + 0.77) + (w > 0.81 ? (x < 0.1 ? -1/0 : 1/0) : w * y)";
  SearchSettings settings{.function = {pitted}, .bounds = {Value::List(5, Value::pair(-1, 1))}, .grid = 10};
  check_sweep(device, settings);
  settings.all_pairs = false;
  check_sweep(device, settings);
  settings.all_pairs = true;
  settings.valid.text = "x + w < 0.3 || y > 0.7";
  check_sweep(device, settings);
}

ON_EVERY_BACKEND("Counts of nodes go beyond 32 bits") {
  if (device.processor() == Processor::cpu) SKIP("a CPU would take minutes over 10¹⁰ masked nodes");
  const Snapshot result =
      run(device, "minimise/landscape-5d",
          {"grid=100", "method=brute-force", "valid=x > -4", "function=sqrt(-3 - y) + x + z + v + w"});
  CHECK(scalar_of(result, "masked_nodes") == 1e9);
  CHECK(scalar_of(result, "skipped_nodes") == 7.2e9);
}

ON_EVERY_BACKEND("A grid of 320⁵ nodes runs, in a few megabytes") {
  const auto search = start(device, "minimise/landscape-5d", {"grid=320", "method=brute-force"});
  CHECK(search->save().bytes < 7'000'000);
  if (device.processor() == Processor::cpu) SKIP("a CPU would take an hour over 3·10¹² evaluations");
  finish(*search, {});
  const Snapshot result = search->snapshot({});
  // g is a product of its axes over a root, and the best nodes are the nearest to the true minima.
  const double near = -5 + 10.0 * 203 / 319;
  const double middle = 5.0 / 319;
  CHECK(std::abs(scalar_of(result, "best_value") +
                 std::pow(std::sin(near), 3) * std::pow(std::cos(middle), 2) /
                     std::sqrt(1 + 3 * near * near + 2 * middle * middle)) < 1e-12);
  CHECK(scalar_of(result, "evaluations") == std::pow(320, 5));
  CHECK(result.table("minima")->rows() == 16);
}

TEST_CASE("A node's number has 64 bits") {
  const auto problem = std::make_shared<const Problem>(
      SearchSettings{.function = {"x + 1000 * w"}, .bounds = {Value::List(5, Value::pair(0, 319))}},
      Definitions{});
  const Grid grid(Objective(*device_for(Backend::cpu), problem), std::vector<Ruler>(5, {{0, 319}, 320}),
                  std::array{4, 3, 2, 1, 0});
  CHECK(grid.point_of(grid.size() - 2) == Coordinates{319, 319, 319, 319, 318});
  std::vector<float> values;
  grid.interpret(std::array{grid.size() - 2}, 2, [&](std::size_t, const Grid::Run& run) {
    values.assign(run.values.begin(), run.values.end());
  });
  CHECK(values == std::vector<float>{318'319, 319'319});
}

ON_EVERY_BACKEND("Brute force knows a minimum to half a cell, and each finer grid to a quarter of that") {
  for (const int levels : {0, 1, 4, 8}) {
    const Snapshot result = run(device, "minimise/landscape-5d",
                                {"grid=24", "method=brute-force", formatted("refine={}", levels)});
    const double half = 5.0 / 23 / std::pow(4, levels);
    for (int axis = 0; axis < 5; ++axis) {
      CHECK(std::abs(result.scalar("uncertainty")->list()[axis].number() / half - 1) < 1e-6);
      CHECK(std::abs(std::abs(result.scalar("best_point")->list()[axis].number()) -
                     (axis % 2 == 0 ? 1.366716638 : 0)) <= half * (1 + 1e-9));
    }
    CHECK(result.table("lowest")->rows() == 100);
    if (levels > 0) CHECK(result.table("minima")->rows() == 4);
  }
}

ON_EVERY_BACKEND("Finer grids follow a curved valley") {
  const Snapshot result =
      run(device, "minimise/rosenbrock", {"method=brute-force", "grid=10", "starts=1", "refine=10"});
  CHECK(scalar_of(result, "best_value") < 1e-9);
}

ON_EVERY_BACKEND("A log axis has equal ratios between its nodes, and simplexes follow it") {
  const Settings wide{"function=(log(x) / log(10) + 3.3)^2", R"(bounds=[[1e-6, 1e3, 10, "log"]])",
                      "starts=3"};
  const Snapshot coarse = run(device, "minimise", wide + Settings{"method=brute-force"});
  const std::vector<double>& nodes = coarse.table("lowest")->column("x");
  CHECK(std::abs(nodes[0] / 1e-3 - 1) + std::abs(nodes[1] / 1e-4 - 1) + std::abs(nodes[2] / 1e-2 - 1) <
        1e-12);
  for (const Settings& how : {Settings{"method=hybrid"}, Settings{"method=simplex", "starts=5000"}}) {
    const Snapshot result = run(device, "minimise", wide + how);
    CHECK(std::abs(std::log10(result.scalar("best_point")->list()[0].number()) + 3.3) < 1e-7);
    CHECK(scalar_of(result, "success_rate") > 0.98);
  }
}

}  // namespace warpglass::test
