// Nelder–Mead: each move against the textbook's, and the rates of success against GSL's.
#include <cmath>
#include <numeric>
#include <set>

#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/simulations/minimise/simplex/trace.h"
#include "tests/support/process.h"

namespace warpglass::test {

using namespace minimise;

namespace {

struct Trial {
  int dimension;
  int half_width;
  int failures;
  int runs;
  double known;  ///< GSL 2.7's rate, from `known_runs`.
  double known_runs;
};

// clang-format off
const std::array trials{
    Trial{2, 10, 0, 40'000, 0.047, 300'000},
    Trial{5, 10, 0, 30'000, 0.0008, 300'000},
    Trial{5, 5, 0, 20'000, 0.025, 300'000},
    Trial{5, 10, 1, 12'000, 0.0021, 10'000},
    Trial{5, 5, 1, 8'000, 0.063, 10'000},
    Trial{5, 10, 100, 200, 0.13, 200},
    Trial{5, 5, 100, 200, 0.93, 200}};
// clang-format on

double lowest_in(const Trial& trial) { return trial.dimension == 2 ? -0.599522164 : -0.365412064; }

Snapshot run_trial(Device& device, const Trial& trial, int runs) {
  const Value bounds = Value::List(trial.dimension, Value::pair(-trial.half_width, trial.half_width));
  const char* const rule =
      trial.failures == 0 ? "never" : (trial.failures == 1 ? "first-failure" : "hundred-failures");
  const auto search = start(device, formatted("minimise/landscape-{}d", trial.dimension),
                            {"method=simplex", "bounds=" + bounds.literal(), formatted("starts={}", runs),
                             formatted("restart={}", rule)});
  finish(*search, {});
  Snapshot result = search->snapshot({});
  REQUIRE(std::abs(scalar_of(result, "best_value") - lowest_in(trial)) < 1e-9);
  return result;
}

double own_rate(Device& device, const Trial& trial, int runs) {
  return scalar_of(run_trial(device, trial, runs), "success_rate");
}

/// Both back ends draw the same starts, so only float32's rounding separates them. Each case is just large
/// enough for most of its simplexes to run on the device.
void check_against_cpu(Device& device) {
  for (const Trial& trial :
       {Trial{2, 10, 0, 4200}, Trial{5, 5, 0, 4200}, Trial{5, 5, 1, 1000}, Trial{2, 10, 100, 260}}) {
    INFO(trial.dimension << "D, until " << trial.failures << " fail");
    const Snapshot own = run_trial(device, trial, trial.runs);
    const Snapshot cpu = run_trial(*device_for(Backend::cpu), trial, trial.runs);
    CHECK(std::abs(scalar_of(own, "success_rate") - scalar_of(cpu, "success_rate")) < 0.005);
    // Near a minimum, float32 values tie, which changes the last moves. A wrong restart rule would change the
    // count by a factor of two or more.
    CHECK(std::abs(scalar_of(own, "evaluations") / scalar_of(cpu, "evaluations") - 1) < 0.2);
  }
}

/// Checks that two rates are within four standard errors of their difference.
void check_same_rate(const Trial& trial, double a, double runs_a, double b, double runs_b) {
  const double pooled = (a * runs_a + b * runs_b) / (runs_a + runs_b);
  INFO(trial.dimension << "D in ±" << trial.half_width << ", until " << trial.failures << " fail: " << a
                       << " against " << b);
  CHECK(std::abs(a - b) < 4 * std::sqrt(pooled * (1 - pooled) * (1 / runs_a + 1 / runs_b)));
}

SimplexTrace trace_on(const std::string& function, const Coordinates& from, int moves) {
  const Problem problem({.function = {function}}, {});
  SimplexTrace trace(problem, from, 1);
  for (int i = 0; i < moves; ++i) trace.move(problem);
  return trace;
}

std::set<std::pair<double, double>> corners_of(const SimplexTrace& trace) {
  std::set<std::pair<double, double>> corners;
  for (const Sample& vertex : trace.moves().back().after) corners.emplace(vertex.point[0], vertex.point[1]);
  return corners;
}

}  // namespace

ON_EVERY_BACKEND("Simplexes succeed at the known rates, under each restart rule") {
  if (is_opencl_on_cpu(device)) return check_against_cpu(device);
  for (const Trial& trial : trials) {
    const int runs = is_gpu(device) ? 30 * trial.runs : trial.runs / 2;
    check_same_rate(trial, own_rate(device, trial, runs), runs, trial.known, trial.known_runs);
  }
}

TEST_CASE("Simplexes succeed as often as GSL's own, under each restart rule") {
  const std::filesystem::path peer = std::filesystem::path(program()).parent_path() / "gsl_simplex";
  if (!std::filesystem::exists(peer)) SKIP("gsl_simplex is not beside the tests");
  for (const Trial& trial : trials) {
    // The test above compares more runs with GSL's recorded rates.
    const int runs = trial.runs / 5;
    Process gsl({peer, std::to_string(trial.dimension), std::to_string(trial.half_width),
                 std::to_string(runs), std::to_string(trial.failures)});
    const double own = own_rate(*device_for(Backend::cpu), trial, runs);
    REQUIRE(gsl.wait() == 0);
    const std::string values = gsl.out();
    const auto successes = std::ranges::count_if(split_lines(values), [&](std::string_view line) {
      return parse_number(line).value_or(0) < lowest_in(trial) + 1e-4;
    });
    CHECK(successes > 0);
    check_same_rate(trial, own, runs, static_cast<double>(successes) / runs, runs);
  }
}

TEST_CASE("The rate of success does not depend on the function's scale") {
  const auto rate = [](const std::string& scale) {
    return scalar_of(
        run(*device_for(Backend::cpu), "minimise",
            {"function=" + scale + " * (20 + x^2 + y^2 - 10 * cos(2 * pi * x) - 10 * cos(2 * pi * y))",
             "bounds=[[-5, 5], [-5, 5]]", "method=simplex", "starts=1000"}),
        "success_rate");
  };
  CHECK(rate("1") < 0.9);
  for (const std::string scale : {"1e-24", "1e-6", "1e24"}) CHECK(std::abs(rate(scale) - rate("1")) < 0.01);
}

TEST_CASE("Each of the simplex's moves is made and named as the textbook has it") {
  using Corners = std::set<std::pair<double, double>>;
  const auto check = [](const std::string& function, SimplexTrace::Kind kind, const Corners& corners,
                        int evaluations) {
    const SimplexTrace trace = trace_on(function, {0, 0}, 1);
    INFO(function);
    CHECK(name_of(trace.moves().back().kind) == name_of(kind));
    CHECK(corners_of(trace) == corners);
    CHECK(trace.evaluations() == 3 + evaluations);
  };
  CHECK(corners_of(trace_on("x", {0, 0}, 0)) == Corners{{0, 0}, {1, 0}, {0, 1}});
  check("-x - 2 * y", SimplexTrace::Kind::expand, {{1.5, 1.5}, {1, 0}, {0, 1}}, 2);
  check("(x - 1)^2 + (y - 0.9)^2", SimplexTrace::Kind::reflect, {{1, 1}, {1, 0}, {0, 1}}, 2);
  check("0.5 * x - y", SimplexTrace::Kind::expand, {{0, 0}, {-2, 1.5}, {0, 1}}, 2);
  check("(x - 0.3)^2 + 2 * (y - 1)^2 + (x > 0.5 && y < 0.5 ? -1 : 0)", SimplexTrace::Kind::reflect,
        {{1, 1}, {1, 0}, {0, 1}}, 1);
  check("x^2 + 2 * y^2", SimplexTrace::Kind::contract, {{0, 0}, {1, 0}, {0.25, 0.5}}, 2);
  check("x + 2 * y + (y == 0.5 || y < 0 ? 9 : 0)", SimplexTrace::Kind::shrink, {{0, 0}, {0.5, 0}, {0, 0.5}},
        4);
}

TEST_CASE("One simplex goes a move at a step, and ends in its minimum") {
  const auto trace = start(*device_for(Backend::cpu), "minimise/nelder-mead", {"start=[[2.2, 1.1]]"});
  for (int move = 1; !trace->progress().complete; ++move) {
    finish(*trace, {.position = trace->progress().position + trace->progress().step_fraction});
    REQUIRE(trace->progress().steps == move);
  }
  const Snapshot result = trace->snapshot({});
  CHECK(std::abs(result.scalar("best_point")->list()[0].number() - 3) < 1e-5);
  CHECK(std::ranges::is_sorted(result.table("moves")->column("lowest"), std::greater()));
  CHECK(std::ssize(result.table("moves")->row_names) == result.progress.steps + 1);
}

ON_EVERY_BACKEND("The map of basins shows where each pixel's own simplex ends") {
  constexpr int side = 80;
  const Snapshot result =
      run(device, "minimise/himmelblau", {formatted("starts={}", side * side + 5), "step=0.3"});
  const std::vector<float> basins = values_of(result, "basins");
  const Table& minima = *result.table("minima");
  REQUIRE(basins.size() == side * side);
  const Problem problem(
      {.function = {"(x^2 + y - 11)^2 + (x + y^2 - 7)^2"}, .bounds = {Value::List(2, Value::pair(-5, 5))}},
      {});
  int agreed = 0;
  for (int pixel = 0; pixel < side * side; pixel += 8) {
    const int row = pixel / side;
    SimplexTrace trace(problem, {-5 + 10 * (pixel % side + 0.5) / side, -5 + 10 * (row + 0.5) / side}, 0.3);
    while (!trace.finished()) trace.move(problem);
    const Coordinates end = trace.moves().back().after.front().point;
    const auto rank = static_cast<std::size_t>(basins[pixel]) - 1;
    agreed +=
        std::hypot(end[0] - minima.column("x").at(rank), end[1] - minima.column("y").at(rank)) < 1e-4 ? 1 : 0;
  }
  // Floats may tip a start on a border the other way.
  CHECK(agreed >= side * side / 8 - 4);
}

ON_EVERY_BACKEND("The histogram of minima holds every start, and its first bar the successes") {
  const Snapshot result = run(device, "minimise/paper-figure-3", {});
  const std::vector<double>& fractions = result.table("found")->column("share");
  CHECK(std::abs(std::reduce(fractions.begin(), fractions.end()) - 1) < 1e-12);
  CHECK(fractions.front() == scalar_of(result, "success_rate"));
  CHECK(result.table("printed")->column("printed")[0] == 0.05);
  CHECK(result.table("printed")->column("measured")[0] == fractions.front());
  CHECK(result.table("printed")->column("measured")[1] > 0);
}

ON_EVERY_BACKEND("A multi-start ends the same, however its work is sliced or rewound") {
  const Settings simplexes{"method=simplex", "starts=3000", "restart=first-failure"};
  const Snapshot whole = run(device, "minimise", simplexes);
  const auto sliced = start(device, "minimise", simplexes);
  finish(*sliced, {.position = 0.4, .budget = Seconds(0)});
  const Checkpoint early = sliced->save();
  finish(*sliced, {.position = 0.8});
  sliced->restore(early);
  for (int part = 1; part <= 50; ++part) finish(*sliced, {.position = part / 50.0});
  const Snapshot end = sliced->snapshot({});
  CHECK(end.table("minima")->column("x") == whole.table("minima")->column("x"));
  CHECK(end.table("found")->column("share") == whole.table("found")->column("share"));
  CHECK(end.progress.work == whole.progress.work);
}

}  // namespace warpglass::test
