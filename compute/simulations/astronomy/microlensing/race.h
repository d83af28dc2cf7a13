// The race between the fast, tree and direct methods.
#pragma once

#include "compute/simulations/astronomy/microlensing/settings.h"

namespace warpglass::microlensing {

inline const Quantity race_time_plot{"race_time", "Measured time", "s"};
inline const Quantity race_error_plot{"race_error", "RMS error", "pixels"};

/// Times the three methods on maps of ever more stars, each wider than the last but with as many rays. Fluke
/// and others (2011) argue that on a GPU the direct sum is a match for a tree. This shows up to what size.
std::unique_ptr<Simulation> make_race(Device& device, const LensSettings& settings);

}  // namespace warpglass::microlensing
