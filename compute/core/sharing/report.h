// Shows how a job was shared: who did which piece, and when.
#pragma once

#include "compute/core/sharing/scheduler.h"

namespace warpglass {

/// Adds each device's fraction, the table `pieces`, the diagram `devices`, and a note for each device that
/// has dropped out. `columns` is that of WorkQueue::add_to.
void report_sharing(Snapshot& snapshot, const Scheduler& job, Seconds time, int columns);

}  // namespace warpglass
