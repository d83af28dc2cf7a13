// Sizes a grid solver's benchmark for the processor, and counts the cost of its stages.
#include "compute/numerics/finite_volume/grid_benchmark.h"

#include <cmath>

#include "compute/base/format.h"

namespace warpglass {

Benchmark grid_benchmark(std::string name, double bytes_per_cell_step, const Values& parameters,
                         double inflow) {
  const auto is_right = [inflow](const Snapshot& start, const Snapshot& end) {
    const double expected = start.scalar("mass")->number() + inflow * end.progress.position;
    return std::abs(end.scalar("mass")->number() / expected - 1) < 1e-5 &&
           start.fields.front().values->download() != end.fields.front().values->download();
  };
  const auto prepare = [=](Processor processor) {
    const bool is_large = processor == Processor::discrete_gpu;
    const int side = is_large ? 4096 : 512;
    Benchmark::Case job{formatted("{0}×{0}", side), {parameters}, {.steps = is_large ? 500 : 60}, is_right};
    job.setup.parameters["cells"] = Value::pair(side, side);
    return job;
  };
  return {.name = std::move(name), .prepare = prepare, .bytes = bytes_per_cell_step};
}

KernelProfile grid_kernel_profile(const Values& values, StageCost cost) {
  const Value& scheme = values.at("scheme");
  const bool is_weno = scheme == "cweno" || scheme == "weno5";
  const double stages = is_weno ? 3 : (scheme == "minmod" ? 2 : 1);
  const double operations = is_weno ? (scheme == "cweno" ? cost.cweno : cost.weno5) : cost.second_order;
  // Each stage but the first also reads the state that the step began with.
  return {.kernel_key = "kernels",
          .bytes = stages * (cost.bytes_read + cost.bytes_written) + (stages - 1) * cost.bytes_written,
          .operations = stages * operations,
          .halo = is_weno ? 3 : 2};
}

}  // namespace warpglass
