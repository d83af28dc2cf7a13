// The studies: races keep to their budgets, and the paper's figures and table are reproduced.
#include <cmath>

#include "compute/base/format.h"
#include "tests/support/support.h"

namespace warpglass::test {

ON_EVERY_BACKEND(
    "A race of equal evaluations keeps to its budget, and only brute force stops short of the minimum") {
  const double budget = is_gpu(device) ? 6e6 : 3e6;
  const Snapshot result = run(device, "minimise/race",
                              {"budget=evaluations", formatted("budget_evaluations={}", budget),
                               "bounds=[[-5,5],[-5,5],[-5,5],[-5,5],[-5,5]]"});
  const Table& standings = *result.table("standings");
  REQUIRE(standings.row_names == std::vector<std::string>{"hybrid", "brute-force", "simplex"});
  for (std::size_t method = 0; method < 3; ++method) {
    CHECK(Interval{0.6 * budget, budget}.contains(standings.column("evaluations")[method]));
    const double gap = standings.column("best_value")[method] + 0.365412064;
    CHECK((method == 1 ? gap > 1e-3 : std::abs(gap) < 1e-9));
    std::vector<double> best = result.table("race")->column(standings.row_names[method]);
    std::erase_if(best, [](double value) { return std::isnan(value); });
    CHECK(std::ranges::is_sorted(best, std::greater()));
    CHECK(best.back() == standings.column("best_value")[method]);
  }
  CHECK(std::ranges::is_sorted(result.table("race")->column("seconds")));
  CHECK(result.table("minima")->rows() >= 4);
}

ON_EVERY_BACKEND("A race of equal time counts nothing that ends late") {
  const Snapshot result = run(device, "minimise/race", {"budget_seconds=0.5", "starts=5"});
  for (const double seconds : result.table("standings")->column("seconds"))
    CHECK(Interval{1e-6, 0.5}.contains(seconds));
  CHECK(scalar_of(result, "best_value") == std::ranges::min(result.table("standings")->column("best_value")));
}

ON_EVERY_BACKEND("Figures 4 and 5 have the known offsets, and the printed rates") {
  // The known offsets are for 32 nodes. PoCL stops at 16, and must agree with the CPU back end there.
  const int nodes = is_opencl_on_cpu(device) ? 16 : 32;
  const Settings study{formatted("grid={}", nodes), formatted("grid_step={}", nodes / 4),
                       formatted(R"(printed=[["N", "convergence.value.{}", 4]])", nodes),
                       R"(printed_rates=[["then", 1e9]])"};
  const Snapshot result = run(device, "minimise/paper-figure-5", study);
  const Table& offsets = *result.table("convergence");
  CHECK(offsets.column("grid") == std::vector{0.25 * nodes, 0.5 * nodes, 0.75 * nodes, 1.0 * nodes});
  double value = 3.8929;
  double position = 1.2137;
  if (is_opencl_on_cpu(device)) {
    const Snapshot cpu = run(*device_for(Backend::cpu), "minimise/paper-figure-5", study);
    value = cpu.table("convergence")->column("value")[3];
    position = cpu.table("convergence")->column("position")[3];
  }
  CHECK(std::abs(offsets.column("value")[3] - value) < 1e-4);
  CHECK(std::abs(offsets.column("position")[3] - position) < 1e-4);
  CHECK(result.table("printed")->column("measured")[0] == offsets.column("value")[3]);
  CHECK(result.table("timing")->column("then")[3] == std::pow(nodes, 5) / 1e9);
  CHECK(
      std::abs(result.table("timing")->column("seconds")[3] * scalar_of(result, "rate") / std::pow(nodes, 5) -
               1) < 1e-6);
}

ON_EVERY_BACKEND("Figure 2 and Table 1 measure what the paper prints, to its digits") {
  const Settings sizes = is_opencl_on_cpu(device) ? Settings{"grid=16", "starts=16"} : Settings{};
  for (const auto& [scene, rows, rounding] :
       {std::tuple("minimise/paper-figure-2", 2U, 5e-3), std::tuple("minimise/paper-table-1", 8U, 5e-6)}) {
    const Table table = *run(device, scene, sizes).table("printed_minima");
    REQUIRE(table.rows() == rows);
    for (const Column& column : table.columns) {
      for (std::size_t row = 0; row < rows && !std::isnan(column.values[0]); row += 2)
        CHECK(std::abs(column.values[row] - column.values[row + 1]) < rounding);
    }
  }
}

TEST_CASE("The study of restart rules ranks them, and quotes each") {
  const Snapshot result = run(*device_for(Backend::cpu), "minimise/restart-rules", {"starts=3000"});
  const std::vector<double>& percent = result.table("rules")->column("success");
  CHECK(percent[0] < 0.4);
  CHECK(Interval{1.4, 3.6}.contains(percent[3]));
  CHECK(Interval{4.5, 8.1}.contains(percent[4]));
  CHECK(percent[5] > 80);
  CHECK(result.table("printed")->column("measured") ==
        std::vector{percent[0], percent[2], percent[1], percent[5], percent[4]});
}

}  // namespace warpglass::test
