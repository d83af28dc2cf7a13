#pragma once

#include "compute/simulations/minimise/views/slices.h"
#include "compute/simulations/minimise/views/standpoint.h"

namespace warpglass::minimise {

/// Adds the landscape, the sweep and whichever other views of them are `wanted`, each with its marks.
void add_scenery(Snapshot& snapshot, Device& device, Slices& slices, const Standpoint& standpoint,
                 const Findings& findings, std::span<const std::string> wanted);

/// Along the first axis of the maps, over the whole of its bounds: a slice, and the lowest that the sweep has
/// found.
Table profile_of(Slices& slices, Standpoint standpoint, const Findings& findings);

/// Adds each field that this run cannot have, with the reason.
void add_absent_fields(Snapshot& snapshot, Device& device, const Standpoint& standpoint, bool wanders);

}  // namespace warpglass::minimise
