// The pictures of a landscape: slices, projections, the volume, the corner plot and the map of basins.
#pragma once

#include "compute/simulations/minimise/views/slices.h"
#include "compute/simulations/minimise/views/view_state.h"

namespace warpglass::minimise {

/// Adds the fields `landscape` and `sweep`, and whichever others are `wanted`, each with its marks.
void add_views(Snapshot& snapshot, Device& device, SliceCache& slices, const ViewState& view,
               const SearchResults& results, std::span<const std::string> wanted);

/// Plots a slice, and the lowest values that the grid search has found, along the whole of the maps' first
/// axis.
Table profile_of(SliceCache& slices, ViewState view, const SearchResults& results);

/// Adds each field that this run cannot have, with the reason.
void add_absent_fields(Snapshot& snapshot, const ViewState& view, bool is_multi_start);

struct CornerOutputs {
  Field field;
  CornerPlot plot;
  Shapes shapes;
};

/// A map for each pair of axes, and a profile along each axis, as one field. Each panel is a unit square of
/// the extent. Its column, and its row from the top, are its two axes.
CornerOutputs corner_plot(Device& device, SliceCache& slices, const ViewState& view,
                          const SearchResults& results);

/// A panel's axes, across and up. They are equal on the diagonal.
std::pair<int, int> axes_of(const CornerPlot::Panel& panel, int dimension);

/// The range of the colours. In a fit's close-up it covers only χ² near the minimum. Otherwise it is `found`.
Interval colour_range(Interval found, const SearchResults& results);

/// A map of the simplexes' starts. Each pixel has the lowest value reached from it. With `by_rank`, once all
/// have finished, it has the rank of the minimum that was reached instead.
Field map_of_starts(Device& device, const ViewState& view, const SearchResults& results, bool by_rank);

}  // namespace warpglass::minimise
