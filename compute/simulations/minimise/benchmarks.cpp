// Benchmarks of the three methods, on the 5D function of Fluke and others (2011). Each checks its answer.
#include "compute/simulations/minimise/minimise.h"

#include <cmath>

#include "compute/base/format.h"

namespace warpglass::minimise {
namespace {

constexpr double true_minimum = -0.365412064;

Setup five_dimensions(Values more) {
  more["function"] = "sin(x)*cos(y)*sin(z)*cos(v)*sin(w) / sqrt(1 + x^2 + y^2 + z^2 + v^2 + w^2)";
  more["bounds"] = Value::List(5, Value::pair(-5, 5));
  return {more};
}

bool has_best(const Snapshot& end, double value) {
  return std::abs(end.scalar("best_value")->number() - value) < 1e-8;
}

Benchmark::Case grid_search_case(Processor processor, bool all_pairs) {
  const bool is_large = processor == Processor::discrete_gpu;
  const int nodes = is_large ? 160 : 64;
  return {.size = formatted("{}^5", nodes),
          .setup = five_dimensions({{"method", "brute-force"}, {"grid", nodes}, {"all_pairs", all_pairs}}),
          .is_right = [is_large](const Snapshot& /*start*/, const Snapshot& end) {
            return has_best(end, is_large ? -0.364886876 : -0.362605052);
          }};
}

Benchmark::Case hybrid_case(Processor /*processor*/) {
  return {.size = "64^5, 100 simplexes",
          .setup = five_dimensions({{"method", "hybrid"}, {"grid", 64}}),
          .is_right =
              [](const Snapshot& /*start*/, const Snapshot& end) {
                return has_best(end, true_minimum) && end.table("minima")->rows() == 4;
              },
          .work = [](const Snapshot& /*end*/) { return 1.0; }};
}

Benchmark::Case simplex_case(Processor processor) {
  const int starts = processor == Processor::discrete_gpu ? 1'000'000 : 20'000;
  return {.size = formatted("{} in 5D", starts),
          .setup = five_dimensions({{"method", "simplex"}, {"starts", starts}}),
          .is_right =
              [](const Snapshot& /*start*/, const Snapshot& end) {
                return has_best(end, true_minimum) &&
                       std::abs(end.scalar("success_rate")->number() - 0.025) < 0.005;
              },
          .work = [starts](const Snapshot& /*end*/) { return starts; }};
}

}  // namespace

std::vector<Benchmark> minimise_benchmarks() {
  const auto grid_search = [](const char* name, bool all_pairs) {
    return Benchmark{
        .name = name,
        .prepare = [all_pairs](Processor processor) { return grid_search_case(processor, all_pairs); },
        .special_functions = 1,
        .tuned_for = {Backend::cuda, Backend::opencl, Backend::cpu}};
  };
  return {grid_search("minimise", false),
          grid_search("projections", true),
          {.name = "hybrid", .prepare = hybrid_case, .unit = "searches", .tuned_for = {}},
          {.name = "simplex", .prepare = simplex_case, .unit = "simplexes", .tuned_for = {}}};
}

}  // namespace warpglass::minimise
