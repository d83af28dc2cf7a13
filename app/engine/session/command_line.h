// "Copy as command": the state of the window, as a line for the shell.
#pragma once

#include "app/engine/session/app_state.h"

namespace warpglass {

/// The word as a POSIX shell reads it, in quotes if it needs them.
std::string shell_word(const std::string& word);

/// A shell command that makes what is on show: `render` for a picture, or `sweep` for a sweep.
std::string command_line_for(const AppState& app_state);

}  // namespace warpglass
