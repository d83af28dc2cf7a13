// Creates a simulation whose job can be shared, and keeps it going if its first device fails.
#pragma once

#include "compute/core/sharing/settings.h"
#include "compute/core/simulation.h"

namespace warpglass {

using SimulationFactory = std::function<std::unique_ptr<Simulation>(Device&, const Setup&)>;

/// Calls `create` with the device, or with a group of all devices if the settings ask for that. A WorkQueue
/// deals with a partner's failure. But the first device holds the results, so if that one fails, the run
/// begins again on the others.
std::unique_ptr<Simulation> create_shared(Device& device, const Setup& setup, const SharingSettings& settings,
                                          SimulationFactory create);

}  // namespace warpglass
