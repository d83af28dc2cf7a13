#pragma once

#include "compute/core/simulation.h"

namespace warpglass {

std::vector<Benchmark> lens_benchmarks();

}  // namespace warpglass
