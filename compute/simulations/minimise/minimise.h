// Finds the lowest point of a formula of up to five variables, or fits a model to data. search.h is the place
// to start reading, and docs/minimisation.md describes what users see.
#pragma once

#include "compute/core/simulation.h"

namespace warpglass::minimise {

const SimulationType& simulation_type();

// These are parts of simulation_type(), from benchmarks.cpp and tools.cpp.
std::vector<Benchmark> minimise_benchmarks();
std::vector<Tool> landscape_tools();

}  // namespace warpglass::minimise
