#pragma once

#include "compute/simulations/minimise/search.h"
#include "compute/simulations/minimise/simplex/walk.h"

namespace warpglass::minimise {

/// Coordinates, and then the value.
Table table_of_samples(const Quantity& quantity, const Problem& problem, std::span<const Sample> samples);

/// The histogram of where the starts ended, the lowest nodes and the finer grids: whichever it has.
void add_tables(Snapshot& snapshot, const Problem& problem, const Search& search,
                std::span<const double> reached);
/// The ± half cell of brute force, and the nodes that a sweep left out.
void add_sweep_scalars(Snapshot& snapshot, const Problem& problem, const Search& search);
Table table_of_moves(const Walk& walk);

}  // namespace warpglass::minimise
