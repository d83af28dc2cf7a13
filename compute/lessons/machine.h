#pragma once

#include <span>

#include "compute/lessons/exercise.h"

namespace warpglass::lessons {

/// The ceilings. A model needs them before any other reading.
const Exercise& machine_exercise();
Machine machine_from(std::span<const Reading> readings, int multiprocessors);

}  // namespace warpglass::lessons
