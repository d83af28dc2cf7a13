// Whole searches against known minima, with every method and in every dimension.
#include <cmath>
#include <numbers>
#include <set>

#include "compute/base/format.h"
#include "compute/simulations/minimise/problem/axes.h"
#include "tests/support/support.h"

namespace warpglass::test {

using namespace minimise;

namespace {

/// The number of nodes along each axis, and the lowest value on that grid in 2D and in 5D.
const std::array<std::tuple<int, double, double>, 4> known{{{32, -0.588249483055, -0.351186886893},
                                                            {64, -0.594579221854, -0.362605052353},
                                                            {100, -0.597528353144, -0.364334673789},
                                                            {160, -0.599064714098, -0.364886876252}}};

double best_on_grid(Device& device, const std::string& scene, int nodes, const Settings& more = {}) {
  return scalar_of(run(device, scene, more + Settings{"method=brute-force", formatted("grid={}", nodes)}),
                   "best_value");
}

/// The bounds of the `count`⁵ nodes round one minimum, out of the 5D grid with `nodes` a side.
std::string bounds_round_minimum(int nodes, int count) {
  const GridAxis whole{{-5, 5}, nodes};
  Value::List rows;
  for (const double coordinate : {-1.37, 0.0, 1.37, 0.0, 1.37}) {
    const int first = static_cast<int>((coordinate + 5) / whole.spacing()) - count / 2;
    rows.push_back(Value::pair(whole.at(first), whole.at(first + count - 1)));
  }
  return "bounds=" + Value(rows).literal();
}

Coordinates best_point(const Snapshot& snapshot) {
  Coordinates point{};
  std::ranges::transform(snapshot.scalar("best_point")->list(), point.begin(), &Value::number);
  return point;
}

}  // namespace

ON_EVERY_BACKEND("Brute force finds the known grid minima") {
  for (const auto& [nodes, in_2d, in_5d] : known) {
    CHECK(std::abs(best_on_grid(device, "minimise/landscape-2d", nodes, {"bounds=[[-5, 5], [-5, 5]]"}) -
                   in_2d) < 1e-11);
    if (nodes <= 64 && !is_opencl_on_cpu(device))
      CHECK(std::abs(best_on_grid(device, "minimise/landscape-5d", nodes) - in_5d) < 1e-11);
  }
  CHECK(std::abs(best_on_grid(device, "minimise/landscape-5d", 13) -
                 best_on_grid(*device_for(Backend::cpu), "minimise/landscape-5d", 13)) < 1e-11);
}

ON_EVERY_BACKEND("Brute force finds the known minima of large 5D grids") {
  // A CPU would take minutes over 10¹¹ evaluations, so it searches only the part of each grid round a
  // minimum.
  constexpr int part = 12;
  for (const auto& [nodes, in_2d, in_5d] : known) {
    if (nodes <= 64) continue;
    const double best = is_gpu(device)
                            ? best_on_grid(device, "minimise/landscape-5d", nodes, {"all_pairs=false"})
                            : best_on_grid(device, "minimise/landscape-5d", part,
                                           {"all_pairs=false", bounds_round_minimum(nodes, part)});
    CHECK(std::abs(best - in_5d) < 1e-11);
  }
}

ON_EVERY_BACKEND("The hybrid finds all four 5D minima") {
  // The test of Table 1 runs the full 64⁵ grid on the CPU back end.
  const Snapshot result =
      run(device, "minimise/landscape-5d", is_gpu(device) ? Settings{} : Settings{"grid=16", "starts=16"});
  const Table& minima = *result.table("minima");
  REQUIRE(minima.rows() == 4);
  std::set<std::pair<bool, bool>> corners;
  for (std::size_t row = 0; row < 4; ++row) {
    const auto at = [&](const char* column) { return minima.column(column)[row]; };
    CHECK(std::abs(at("value") + 0.365412064) < 1e-9);
    for (const char* axis : {"x", "z", "w"}) CHECK(std::abs(std::abs(at(axis)) - 1.366716638) < 1e-5);
    for (const char* axis : {"y", "v"}) CHECK(std::abs(at(axis)) < 1e-5);
    CHECK(at("x") * at("z") * at("w") < 0);
    corners.emplace(at("x") > 0, at("z") > 0);
  }
  CHECK(corners.size() == 4);
  CHECK(scalar_of(result, "success_rate") == 1);
}

ON_EVERY_BACKEND("The hybrid finds the 2D minimum") {
  const Snapshot result = run(device, "minimise/landscape-2d", {});
  CHECK(std::abs(scalar_of(result, "best_value") + 0.599522164) < 1e-9);
  CHECK(std::hypot(best_point(result)[0] + 1.109293099, best_point(result)[1]) < 1e-6);
  CHECK(std::ranges::is_sorted(result.table("minima")->column("value")));
}

ON_EVERY_BACKEND("A grid search fills in row by row, and the slice follows its sliders") {
  const auto search =
      start(device, "minimise/landscape-5d", {"grid=10", "method=brute-force", "slice_v=3.141592653589793"});
  finish(*search, {.position = 0.3});
  const Snapshot early = search->snapshot({});
  const std::vector<float> searched = values_of(early, "sweep");
  CHECK(std::ranges::find_if(searched, [](float value) { return std::isnan(value); }) - searched.begin() ==
        30);
  CHECK(mean_error(early, "landscape", [](double x, double y) {
          return -std::sin(x) * std::cos(y) * std::pow(std::sin(1.37), 2) /
                 std::sqrt(1 + x * x + y * y + 2 * 1.37 * 1.37 + std::pow(std::numbers::pi, 2));
        }) < 1e-6);
}

ON_EVERY_BACKEND("Searches keep within their bounds, and away from what is not finite") {
  for (const std::string method : {"hybrid", "simplex", "brute-force"}) {
    const Snapshot slope =
        run(device, "minimise",
            {"function=x + (y - 0.5)^2", "bounds=[[2, 3], [0, 1]]", "grid=11", "method=" + method});
    CHECK(std::abs(scalar_of(slope, "best_value") - 2) < 1e-9);
    CHECK(slope.table("minima")->rows() == 1);
    const Snapshot holed =
        run(device, "minimise",
            {"function=x < 0 ? -1/0 : x - sqrt(x - 1)", "bounds=[[-3, 5]]", "grid=33", "method=" + method});
    CHECK(std::abs(scalar_of(holed, "best_value") - 0.75) < 1e-9);
  }
  const Settings pitted{"function=w < 0 ? -1/0 : x + y + z + sqrt(v) + w",
                        "bounds=[[0,1],[0,1],[0,1],[-1,1],[-1,1]]"};
  CHECK(best_on_grid(device, "minimise", 5, pitted) == 0);
  CHECK_MENTIONS(refusal([&] { run(device, "minimise", {"function=sqrt(-1 - x^2)"}); }),
                 "NaN or infinite at every point");
  CHECK_MENTIONS(refusal([&] { start(device, "minimise", {"function=x + z"}); }), "unknown name 'z'");
}

ON_EVERY_BACKEND("Every method works in every dimension") {
  std::string function = "0";
  std::string bounds;
  for (int dimension = 1; dimension <= max_dimensions; ++dimension) {
    function += formatted(" + ({} - 0.{})^2", usual_axis_names.at(dimension - 1), dimension);
    bounds += dimension > 1 ? ", [-1, 2]" : "[-1, 2]";
    for (const std::string how : {"method=hybrid", "method=simplex", "method=brute-force", "study=race"}) {
      INFO(dimension << "D, " << how);
      const Snapshot result = run(device, "minimise",
                                  {"function=" + function, "bounds=[" + bounds + "]", "grid=7", "refine=9",
                                   "starts=9", how, "budget=evaluations", "budget_evaluations=1e5"});
      for (int axis = 0; axis < dimension; ++axis)
        CHECK(std::abs(best_point(result)[axis] - 0.1 * (axis + 1)) < 1e-6);
      CHECK(std::ssize(result.corner_plot("corner")->panels) == dimension * (dimension + 1) / 2);
      CHECK((dimension > 2 ? result.field("volume")->is_volume() : result.absent.contains("volume")));
    }
  }
}

ON_EVERY_BACKEND("The test functions have their known minima") {
  const auto minima_of = [&](const std::string& scene, const Settings& more = {}) {
    return *run(device, "minimise/" + scene, more).table("minima");
  };
  for (const auto& [table, x, y] : {std::tuple(minima_of("rosenbrock", {"constants.a=1.2"}), 1.2, 1.44),
                                    std::tuple(minima_of("rastrigin"), 0.0, 0.0),
                                    std::tuple(minima_of("ackley", {"method=hybrid"}), 0.0, 0.0)}) {
    CHECK(std::hypot(table.column("x")[0] - x, table.column("y")[0] - y) < 1e-6);
    CHECK(std::abs(table.column("value")[0]) < 1e-6);
  }
  const Table four = minima_of("himmelblau", {"starts=10000"});
  CHECK(std::ranges::count_if(four.column("value"), [](double value) { return value < 1e-12; }) == 4);
  CHECK(std::ranges::count_if(four.column("x"), [](double x) {
          return std::abs(x - 3) < 1e-6 || std::abs(x + 3.779310) < 1e-6;
        }) == 2);
}

TEST_CASE("A bad minimisation is refused with its key and cause") {
  const auto cpu = device_for(Backend::cpu);
  const std::map<std::string, Settings> causes{
      {"bounds: row 2: it is [3, 1]", {"bounds=[[0, 1], [3, 1]]"}},
      {"a log axis must start above", {R"(bounds=[[0, 1, "log"], [0, 1]])"}},
      {"but found 'lug'", {R"(bounds=[[1, 2, "lug"], [0, 1]])"}},
      {"nodes from 2 to 1e7", {"bounds=[[1, 2, 1], [0, 1]]"}},
      {"dimension must be from 1 to 5", {"bounds=[[0,1],[0,1],[0,1],[0,1],[0,1],[0,1]]"}},
      {"names: two axes are named 'a'", {"names=a, a"}},
      {"names: 'sin' already has a meaning", {"names=sin"}},
      {"valid: column 5", {"valid=x < q"}},
      {"masked, NaN or infinite at every point", {"valid=x > 100"}},
      {"pair: the axes must differ", {"pair=[2, 2]"}},
      {"start: expected one row of 2 numbers", {"start=[[1, 2, 3]]"}},
      {"printed: a result is", {R"(printed=[["Rate", "sucess_rate", 1]])"}},
      {"printed_minima: row 1 should have 2", {"printed_minima=[[1]]"}},
      {"grid_step: that makes", {"study=grids", "grid=100000", "grid_step=1"}},
      {"model: there are data, but no model", {"data=[[1, 2], [2, 3]]"}},
      {"data: a model needs data", {"model=p1 + p2 * x"}}};
  for (const auto& cause : causes)
    CHECK_MENTIONS(refusal([&] { run(*cpu, "minimise", cause.second); }), cause.first);
}

}  // namespace warpglass::test
