#pragma once

#include "app/scene/json.h"
#include "compute/device/device.h"

namespace warpglass {

/// Checks and times every lesson's kernels, and adds a result for each case. As JSON they are a results file.
void bench_lessons(Device& device, bool prints, Json& results);

}  // namespace warpglass
