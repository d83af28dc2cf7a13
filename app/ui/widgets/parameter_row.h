#pragma once

#include "app/ui/frame.h"

namespace warpglass {

/// The control for any parameter, made from its declaration alone. `key` is its scene key.
/// `automatic` is what an interval that is left empty stands for at present.
void draw_parameter(Frame& frame, const Parameter& parameter, const std::string& key,
                    Interval automatic = {});

/// That of a scene key, in an area of its own.
void draw_control_in(Frame& frame, Area area, const std::string& key);

}  // namespace warpglass
