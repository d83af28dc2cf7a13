#pragma once

#include "compute/core/simulation.h"

namespace warpglass::microlensing {

std::vector<Benchmark> lens_benchmarks();

}  // namespace warpglass::microlensing
