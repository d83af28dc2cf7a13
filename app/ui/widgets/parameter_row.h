// Makes the control for any parameter from its declaration alone, so a new simulation needs no code in the
// panels.
#pragma once

#include "app/ui/frame.h"

namespace warpglass {

/// Draws the control as the next row of the current window. `key` is the parameter's scene key. `automatic`
/// is what an interval that is left empty stands for at present.
void draw_parameter(Frame& frame, const Parameter& parameter, const std::string& key,
                    Interval automatic = {});

/// Draws the control for a scene key in an area of its own.
void draw_control_in(Frame& frame, Area area, const std::string& key);

}  // namespace warpglass
