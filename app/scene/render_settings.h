// A scene's [render] table: the flags of `warpglass render`, kept so that a picture or a video can be made
// again.
#pragma once

#include "compute/core/parameter_table.h"

namespace warpglass {

inline constexpr double longest_video_seconds = 1e5;

struct RenderSettings {
  Size size{1920, 1080};
  double seconds = 10;
  double fps = 60;
  bool panels = false;
  // These count only where a scene gives them.
  double until = 0;
  double still_time = 0;
  double at_seconds = 0;
};

const ParameterTable<RenderSettings>& render_parameters();

}  // namespace warpglass
