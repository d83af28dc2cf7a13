// Grid searches against a plain loop in double, and their node numbers, refinement and log axes.
#include <cmath>

#include "compute/base/format.h"
#include "compute/simulations/minimise/search.h"
#include "tests/support/support.h"

namespace warpglass::test {

using namespace minimise;

namespace {

/// The reference: every node of a small grid, evaluated in double.
struct Reference {
  Reference(const Problem& problem, std::span<const GridAxis> grid_axes) {
    int count = 1;
    for (const GridAxis& grid_axis : grid_axes) count *= grid_axis.nodes;
    for (int number = 0; number < count; ++number) {
      std::array<int, max_dimensions> index{};
      Coordinates point{};
      for (int axis = 0, rest = number; axis < problem.dimension(); rest /= grid_axes[axis++].nodes)
        point[axis] = grid_axes[axis].at(index.at(axis) = rest % grid_axes[axis].nodes);
      const double value = problem.sample(point).value;
      const bool is_masked = problem.valid && (*problem.valid)(problem.coordinates_at(point)) == 0;
      masked += is_masked ? 1 : 0;
      skipped += !is_masked && value == unlimited ? 1 : 0;
      if (value != unlimited) nodes.emplace_back(static_cast<float>(value), index);
    }
    std::ranges::sort(nodes);
  }

  /// The lowest value over all but these axes, with the first axis fastest. It is 1e9 where there is no
  /// value.
  [[nodiscard]] std::vector<float> lowest(std::span<const GridAxis> grid_axes,
                                          const std::vector<int>& axes) const {
    std::size_t size = 1;
    for (const int axis : axes) size *= grid_axes[axis].nodes;
    std::vector<float> cells(size, 1e9F);
    for (const auto& [value, index] : nodes) {
      std::size_t cell = 0;
      for (std::size_t i = axes.size(); i-- > 0;) cell = cell * grid_axes[axes[i]].nodes + index.at(axes[i]);
      cells[cell] = std::min(cells[cell], value);
    }
    return cells;
  }

  std::vector<std::pair<float, std::array<int, max_dimensions>>> nodes;
  double masked = 0;
  double skipped = 0;
};

std::vector<float> without_nan(const Field& field) {
  std::vector<float> values = field.values->download();
  std::ranges::replace_if(values, [](float value) { return std::isnan(value); }, 1e9F);
  return values;
}

void check_grid_search(Device& device, const SearchSettings& settings) {
  const auto problem = std::make_shared<const Problem>(settings, Definitions{});
  const SearchPlan plan = SearchPlan::of(*problem, settings, settings.grid);
  const Reference reference(*problem, plan.grid_axes);
  const int dimension = problem->dimension();
  for (const Kernels kernels : {Kernels::tuned, Kernels::portable}) {
    INFO(settings.function.text << ", valid where " << settings.valid.text << ", kernels "
                                << static_cast<int>(kernels));
    GridSearch grid_search(Objective(device, problem), plan.grid_axes, plan.order, plan.all_pairs);
    while (!grid_search.finished())
      grid_search.advance(grid_search.fraction_done() + 0.3, Seconds(1), kernels);
    CHECK(std::pair(grid_search.skipped(), grid_search.masked()) ==
          std::pair(reference.skipped, reference.masked));
    for (int pair = 0; pair < dimension * dimension; ++pair) {
      const int a = pair % dimension;
      const int b = pair / dimension;
      if ((a != b || dimension == 1) && (plan.all_pairs || std::max(a, b) < 3))
        CHECK(largest_difference(
                  without_nan(grid_search.projection(a, b, {2000, 2000})),
                  reference.lowest(plan.grid_axes, a == b ? std::vector{a} : std::vector{a, b})) < 4e-6);
    }
    if (dimension > 2)
      CHECK(largest_difference(
                without_nan(grid_search.volume()),
                reference.lowest(plan.grid_axes, {plan.order[0], plan.order[1], plan.order[2]})) < 4e-6);
    TopKSearch top_k = grid_search.top_k(30);
    while (!top_k.finished()) top_k.advance();
    std::vector<float> found;
    std::vector<float> expected;
    for (const Sample& node : top_k.nodes()) found.push_back(static_cast<float>(node.value));
    for (std::size_t i = 0; i < std::min<std::size_t>(reference.nodes.size(), 30); ++i)
      expected.push_back(reference.nodes[i].first);
    CHECK(largest_difference(found, expected) < 4e-6);
  }
}

}  // namespace

ON_EVERY_BACKEND(
    "Tuned and portable searches keep exactly the projections and the lowest nodes, at awkward sizes") {
  const std::array terms{"sin(3 * x + 1)", " + 0.7 * cos(2 * y + x)", " + 0.3 * z * sin(y)", " + 0.1 * v * x",
                         " + 0.17 * (w - 0.3 * v * z)^2"};
  const std::array<std::vector<int>, max_dimensions> counts{
      {{1001}, {259, 33}, {35, 3, 41}, {5, 9, 7, 19}, {7, 6, 5, 11, 17}}};
  SearchSettings settings{.function = {""}, .grid = 2};
  for (int dimension = 1; dimension <= max_dimensions; ++dimension) {
    settings.function.text += terms.at(dimension - 1);
    settings.bounds.source = Value::List(dimension, Value::pair(-1, 2));
    check_grid_search(device, settings);
    Value::List rows;
    for (const int count : counts.at(dimension - 1))
      rows.emplace_back(Value::List{0.2, 2, count, count % 3 == 0 ? "log" : "linear"});
    settings.bounds.source = rows;
    check_grid_search(device, settings);
  }
  settings.all_pairs = false;
  check_grid_search(device, settings);
  settings.all_pairs = true;
  settings.triple = {5, 2, 4};
  check_grid_search(device, settings);
}

ON_EVERY_BACKEND("Grid searches skip and count what is masked, NaN or infinite, at awkward sizes") {
  const std::string pitted = "x + y * z + sqrt(v + 0.77) + (w > 0.81 ? (x < 0.1 ? -1/0 : 1/0) : w * y)";
  SearchSettings settings{.function = {pitted}, .bounds = {Value::List(5, Value::pair(-1, 1))}, .grid = 10};
  check_grid_search(device, settings);
  settings.all_pairs = false;
  check_grid_search(device, settings);
  settings.all_pairs = true;
  settings.valid.text = "x + w < 0.3 || y > 0.7";
  check_grid_search(device, settings);
}

ON_EVERY_BACKEND("Counts of nodes go beyond 32 bits") {
  if (!is_gpu(device)) SKIP("a CPU would take minutes over 10¹⁰ masked nodes");
  const Snapshot result =
      run(device, "minimise/landscape-5d",
          {"grid=100", "method=brute-force", "valid=x > -4", "function=sqrt(-3 - y) + x + z + v + w"});
  CHECK(scalar_of(result, "masked_nodes") == 1e9);
  CHECK(scalar_of(result, "skipped_nodes") == 7.2e9);
}

ON_EVERY_BACKEND("A grid of 320⁵ nodes runs, in a few megabytes") {
  const auto search = start(device, "minimise/landscape-5d", {"grid=320", "method=brute-force"});
  CHECK(search->save().bytes < 7'000'000);
  if (!is_gpu(device)) SKIP("a CPU would take an hour over 3·10¹² evaluations");
  finish(*search, {});
  const Snapshot result = search->snapshot({});
  // The function is a product over its axes, divided by a root. Its best nodes are those nearest to the true
  // minima.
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
  const Grid grid(Objective(*device_for(Backend::cpu), problem), std::vector<GridAxis>(5, {{0, 319}, 320}),
                  std::array{4, 3, 2, 1, 0});
  CHECK(grid.point_of(grid.size() - 2) == Coordinates{319, 319, 319, 319, 318});
  std::vector<float> values;
  grid.interpret(std::array{grid.size() - 2}, 2, [&](std::size_t, const Grid::Run& run) {
    values.assign(run.values.begin(), run.values.end());
  });
  CHECK(values == std::vector<float>{318'319, 319'319});
}

ON_EVERY_BACKEND("Brute force knows a minimum to half a cell, and each finer grid to a quarter of that") {
  const int nodes = is_opencl_on_cpu(device) ? 16 : 24;
  const std::size_t kept = is_opencl_on_cpu(device) ? 16 : 100;
  for (const int levels : {0, 1, 4, 8}) {
    const auto search = start(device, "minimise/landscape-5d",
                              {formatted("grid={}", nodes), formatted("starts={}", kept),
                               "method=brute-force", formatted("refine={}", levels)});
    finish(*search, {});
    const Snapshot result = search->snapshot({});
    const double half = 5.0 / (nodes - 1) / std::pow(4, levels);
    for (int axis = 0; axis < 5; ++axis) {
      CHECK(std::abs(result.scalar("uncertainty")->list()[axis].number() / half - 1) < 1e-6);
      CHECK(std::abs(std::abs(result.scalar("best_point")->list()[axis].number()) -
                     (axis % 2 == 0 ? 1.366716638 : 0)) <= half * (1 + 1e-9));
    }
    CHECK(result.table("lowest")->rows() == kept);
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
