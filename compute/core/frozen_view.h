// A simulation that `uses_viewpoint` can keep one camera while the pane's own flies on. That camera is a
// parameter, so it is saved, undone and replayed as any other is.
#pragma once

#include "compute/core/parameter.h"
#include "compute/data/viewpoint.h"

namespace warpglass {

/// When the user turns this flag on, the window sets the rows `frozen_view_key` to the present viewpoint.
inline constexpr const char* freeze_key = "freeze";
inline constexpr const char* frozen_view_key = "frozen_view";

/// Declares a member of type Rows.
Parameter frozen_view_parameter();

Value frozen_view_rows(const Viewpoint& viewpoint);
/// With no row, it is the default camera. Throws InputError, with the key.
Viewpoint frozen_view_in(const Rows& rows);

}  // namespace warpglass
