#pragma once

#include "compute/simulations/minimise/views/marks.h"
#include "compute/simulations/minimise/views/slices.h"

namespace warpglass::minimise {

/// A map for each pair of axes, and a profile along each axis, as one field. A panel's column and its row
/// from the top are its two axes, and each has a unit square of the extent.
std::pair<Field, Shapes> corner_plot(Device& device, Slices& slices, const Standpoint& standpoint,
                                     const Findings& findings);

/// A panel's axes, across and up. They are equal on the diagonal.
std::pair<int, int> axes_of(const Panel& panel, int dimension);

/// In a close-up, the values that are worth a colour. Otherwise `found`.
Interval range_worth_showing(Interval found, const Findings& findings);

}  // namespace warpglass::minimise
