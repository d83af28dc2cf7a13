// What a minimisation shows: the names of its fields and plots, and the functions that add its tables and
// scalars to a snapshot. views/ makes the fields.
#pragma once

#include "compute/simulations/minimise/minimise.h"
#include "compute/simulations/minimise/search.h"
#include "compute/simulations/minimise/simplex/trace.h"

namespace warpglass::minimise {

/// These are in the same order as simulation_type().fields.
enum class SearchField : std::uint8_t {
  landscape,
  sweep,
  corner,
  volume,
  reached,
  basins,
  data,
  model,
  residual
};

inline const OutputInfo& info_of(SearchField field) {
  return simulation_type().fields.at(static_cast<std::size_t>(field));
}

namespace plots {

inline const Quantity profile{"profile", "Profile"};
inline const Quantity minima{"minima", "Distinct minima"};
inline const Quantity found{"found", "Share of starts"};
inline const Quantity lowest{"lowest", "Lowest nodes"};
inline const Quantity levels{"levels", "Finer grids round the best"};
inline const Quantity moves{"moves", "Moves"};
inline const Quantity fit{"fit", "Data and model"};
inline const Quantity residuals{"residuals", "Residuals"};
inline const Quantity parameters{"parameters", "Best fit"};
inline const Quantity race{"race", "Best value"};
inline const Quantity race_gap{"race_gap", "Height above the best"};
inline const Quantity standings{"standings", "Standings"};
inline const Quantity timing{"timing", "Measured time", "s"};
inline const Quantity convergence{"convergence", "Offset", "%"};
inline const Quantity grid_minima{"grid_minima", "Lowest node"};
inline const Quantity rules{"rules", "Restart rules"};
inline const Quantity printed{"printed", "Printed and measured"};
inline const Quantity printed_minima{"printed_minima", "Printed and measured minima"};

}  // namespace plots

/// A row for each sample, with its coordinates and then its value.
Table table_of_samples(const Quantity& quantity, const Problem& problem, std::span<const Sample> samples);

/// Adds whichever of these the search has: the histogram of where its starts ended, its lowest nodes, and its
/// finer grids.
void add_tables(Snapshot& snapshot, const Problem& problem, const Search& search,
                std::span<const double> reached);
/// Adds brute force's uncertainty of half a cell, and the numbers of nodes that a grid search left out.
void add_grid_scalars(Snapshot& snapshot, const Problem& problem, const Search& search);
Table table_of_moves(const SimplexTrace& trace);

/// Adds a fit's data, its model at `point`, and their residuals. For an image they are fields. For a table
/// they are plotted against `fold`.
void add_model(Snapshot& snapshot, const Objective& objective, const Coordinates& point, const Formula& fold);

/// Adds a fit's best parameters and their errors, with a note on anything that makes them doubtful.
void add_parameters(Snapshot& snapshot, const Problem& problem, const Search* search);

}  // namespace warpglass::minimise
