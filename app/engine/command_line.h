#pragma once

#include "app/engine/exhibit.h"

namespace warpglass {

/// A shell command that makes what is on show: `render` for a picture, or `sweep` for a sweep.
std::string command_line_for(const Exhibit& exhibit);

}  // namespace warpglass
