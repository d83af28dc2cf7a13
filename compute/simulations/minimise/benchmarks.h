#pragma once

#include "compute/core/simulation.h"

namespace warpglass::minimise {

std::vector<Benchmark> minimise_benchmarks();

}  // namespace warpglass::minimise
