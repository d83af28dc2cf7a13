#include <cmath>

#include "compute/base/format.h"
#include "tests/support/support.h"

namespace warpglass::test {

ON_EVERY_BACKEND(
    "A race of equal evaluations keeps to its budget, and only brute force stops short of the minimum") {
  constexpr double budget = 6e6;
  const Snapshot result = run(device, "minimise/race",
                              {"budget=evaluations", formatted("budget_evaluations={}", budget),
                               "bounds=[[-5,5],[-5,5],[-5,5],[-5,5],[-5,5]]"});
  const Table& standings = *result.table("standings");
  REQUIRE(standings.row_names == std::vector<std::string>{"hybrid", "brute-force", "simplex"});
  for (std::size_t lane = 0; lane < 3; ++lane) {
    CHECK(Interval{0.6 * budget, budget}.contains(standings.column("evaluations")[lane]));
    const double gap = standings.column("best_value")[lane] + 0.365412064;
    CHECK((lane == 1 ? gap > 1e-3 : std::abs(gap) < 1e-9));
    std::vector<double> best = result.table("race")->column(standings.row_names[lane]);
    std::erase_if(best, [](double value) { return std::isnan(value); });
    CHECK(std::ranges::is_sorted(best, std::greater()));
    CHECK(best.back() == standings.column("best_value")[lane]);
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
  const Snapshot result = run(device, "minimise/paper-figure-5",
                              {"grid=32", "grid_step=8", R"(printed=[["N", "convergence.value.32", 4]])",
                               R"(printed_rates=[["then", 1e9]])"});
  const Table& offsets = *result.table("convergence");
  CHECK(offsets.column("grid") == std::vector<double>{8, 16, 24, 32});
  CHECK(std::abs(offsets.column("value")[3] - 3.8929) < 1e-4);
  CHECK(std::abs(offsets.column("position")[3] - 1.2137) < 1e-4);
  CHECK(result.table("printed")->column("measured")[0] == offsets.column("value")[3]);
  CHECK(result.table("timing")->column("then")[3] == std::pow(32, 5) / 1e9);
  CHECK(std::abs(result.table("timing")->column("seconds")[3] * scalar_of(result, "rate") / std::pow(32, 5) -
                 1) < 1e-6);
}

ON_EVERY_BACKEND("Figure 2 and Table 1 measure what the paper prints, to its digits") {
  for (const auto& [scene, rows, rounding] :
       {std::tuple("minimise/paper-figure-2", 2U, 5e-3), std::tuple("minimise/paper-table-1", 8U, 5e-6)}) {
    const Table table = *run(device, scene, {}).table("printed_minima");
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
