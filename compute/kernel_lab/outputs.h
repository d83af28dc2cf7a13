// Makes a snapshot's pictures, scalars, tables and files from what the lab shows.
#pragma once

#include "compute/core/simulation.h"
#include "compute/kernel_lab/pages/lab_view.h"

namespace warpglass::kernel_lab {

Field picture_of(Device& device, const OutputInfo& info, const BufferInfo& buffer,
                 std::shared_ptr<const ByteVector> bytes);

/// Adds all but the fields and the listing, and marks wrong and selected cells on the fields that are there.
void add_outputs(Snapshot& snapshot, const std::shared_ptr<const LabView>& view);

std::vector<Export> lab_exports();
/// A click on a picture selects the cell under it.
Values select_cell(const Drag& drag);

}  // namespace warpglass::kernel_lab
