// "Copy as command": the state of the window, as a line for the shell.
#pragma once

#include "app/engine/session/app_state.h"

namespace warpglass {

/// A shell command that makes what is on show: `render` for a picture, or `sweep` for a sweep.
std::string command_line_for(const AppState& app_state);

}  // namespace warpglass
