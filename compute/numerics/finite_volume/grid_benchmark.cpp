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

}  // namespace warpglass
