#pragma once

#include "compute/core/simulation.h"

namespace warpglass {

std::vector<Benchmark> minimise_benchmarks();

}  // namespace warpglass
