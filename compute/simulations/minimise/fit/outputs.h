#pragma once

#include "compute/simulations/minimise/search.h"

namespace warpglass::minimise {

/// The data, the model at `point` and their residuals: as fields for an image, and as plots for a table,
/// against `fold`.
void add_model(Snapshot& snapshot, const Objective& objective, const Coordinates& point, const Formula& fold);

/// The best parameters with their errors, and anything that makes those doubtful.
void add_parameters(Snapshot& snapshot, const Problem& problem, const Search* search);

}  // namespace warpglass::minimise
