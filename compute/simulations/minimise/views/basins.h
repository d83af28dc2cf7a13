#pragma once

#include "compute/simulations/minimise/views/standpoint.h"

namespace warpglass::minimise {

/// A map of the simplexes' starts. A pixel has the lowest value reached from it; or with `by_rank`, once they
/// have all finished, which of the distinct minima that was.
Field map_of_starts(Device& device, const Standpoint& standpoint, const Findings& findings, bool by_rank);

}  // namespace warpglass::minimise
