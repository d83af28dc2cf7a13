// The desktop's window. Only this header and window_system.h are needed to use the Qt platform.
#pragma once

#include "app/shell/shell.h"

namespace warpglass {

/// Returns when the window has been closed. A WindowSystem must be open. A `size` of zero means the size at
/// which the window was last left. With no folder in `options`, recordings go to the user's Videos folder.
void run_window(Session& session, ShellOptions options, Size size);

}  // namespace warpglass
