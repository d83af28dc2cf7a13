// The earlier versions of a kernel, to time it against. They outlast a run, so that a restart does not lose
// them.
#pragma once

#include "compute/kernel_lab/pages/lab_view.h"

namespace warpglass::kernel_lab {

/// Records the view's evaluation, and returns the versions that have run on such buffers on that device.
std::vector<Version> record_version(const LabView& view, const Definitions& definitions);

}  // namespace warpglass::kernel_lab
