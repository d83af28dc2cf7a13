#include <cmath>
#include <format>
#include <set>

#include "compute/minimise/sweep.h"
#include "tests/support/support.h"

namespace warpglass::test {
namespace {

/// Nodes an axis, and the lowest of them in 2D and in 5D.
const std::array<std::tuple<int, double, double>, 4> known{{{32, -0.588249483055, -0.351186886893},
                                                            {64, -0.594579221854, -0.362605052353},
                                                            {100, -0.597528353144, -0.364334673789},
                                                            {160, -0.599064714098, -0.364886876252}}};

double best_on_grid(Device& device, const std::string& scene, int nodes, const Settings& more = {}) {
  return scalar_of(run(device, scene, more + Settings{"method=brute-force", std::format("grid={}", nodes)}),
                   "best_value");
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
    if (nodes <= 64) CHECK(std::abs(best_on_grid(device, "minimise/landscape-5d", nodes) - in_5d) < 1e-11);
  }
}

ON_EVERY_BACKEND("Brute force finds the known minima of large 5D grids") {
  if (device.backend() == Backend::opencl && device.processor() == Processor::cpu)
    SKIP("OpenCL on a CPU would take many minutes over 10¹¹ evaluations");
  for (const auto& [nodes, in_2d, in_5d] : known) {
    if (nodes > 64) CHECK(std::abs(best_on_grid(device, "minimise/landscape-5d", nodes) - in_5d) < 1e-11);
  }
}

ON_EVERY_BACKEND("The hybrid finds all four 5D minima") {
  const Snapshot result = run(device, "minimise/landscape-5d", {});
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

ON_EVERY_BACKEND("Tuned and portable sweeps keep exactly the lowest nodes, at awkward sizes") {
  const std::array terms{"sin(3 * x + 1)", " + 0.7 * cos(2 * y + x)", " + 0.3 * z * sin(y)", " + 0.1 * v * x",
                         " + 0.17 * (w - 0.3 * v)^2"};
  std::string function;
  for (int dimension = 1; dimension <= most_dimensions; ++dimension) {
    function += terms.at(dimension - 1);
    const Problem problem({.function = {function}, .bounds = {Value::List(dimension, Value::pair(-1, 2))}},
                          {});
    const auto objective = make_objective(device, problem);
    for (const int nodes : {2, std::array{1001, 259, 35, 19, 11}.at(dimension - 1)}) {
      std::vector<double> all;
      for (int number = 0; number < std::pow(nodes, dimension); ++number) {
        Coordinates point{};
        for (int axis = 0, rest = number; axis < dimension; ++axis, rest /= nodes)
          point[axis] = -1 + 3.0 * (rest % nodes) / (nodes - 1);
        all.push_back(problem.function(point));
      }
      std::ranges::sort(all);
      all.resize(std::min<std::size_t>(all.size(), 30));
      for (const Kernels kernels : {Kernels::tuned, Kernels::portable}) {
        Sweep sweep(device, problem, *objective, nodes, 30);
        while (!sweep.finished()) sweep.advance(1, Seconds(1), kernels);
        std::vector<float> found;
        for (const Sample& node : sweep.lowest_nodes(kernels))
          found.push_back(static_cast<float>(node.value));
        CHECK(largest_difference(found, std::vector<float>(all.begin(), all.end())) < 2e-6);
      }
    }
  }
}

ON_EVERY_BACKEND("The sweep fills in row by row, and the slice follows its sliders") {
  const auto search =
      start(device, "minimise/landscape-5d", {"grid=10", "method=brute-force", "slice_v=3.141592653589793"});
  finish(*search, {.position = 0.3});
  const Snapshot early = search->snapshot({});
  const std::vector<float> swept = values_of(early, "sweep");
  CHECK(std::ranges::find_if(swept, [](float value) { return std::isnan(value); }) - swept.begin() == 30);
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

TEST_CASE("Random simplexes succeed as often as GSL's") {
  const auto cpu = device_for(Backend::cpu);
  const auto rate = [&](const std::string& scene, int starts) {
    return scalar_of(run(*cpu, scene, {"method=simplex", std::format("starts={}", starts)}), "success_rate");
  };
  // Each margin is four standard errors.
  CHECK(std::abs(rate("minimise/landscape-2d", 40'000) - 0.047) < 0.0043);
  CHECK(std::abs(rate("minimise/landscape-5d", 10'000) - 0.025) < 0.0063);
}

}  // namespace warpglass::test
