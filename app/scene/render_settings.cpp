// The names, limits and help of the [render] keys.
#include "app/scene/render_settings.h"

namespace warpglass {

const ParameterTable<RenderSettings>& render_parameters() {
  static const auto table = [] {
    ParameterTable<RenderSettings> made;
    made.group("Render");
    made.add(&RenderSettings::size, {.name = "size",
                                     .label = "Size",
                                     .unit = "pixels",
                                     .help = "The width and height of pictures and videos.",
                                     .limits = {16, 16384}});
    made.add(&RenderSettings::seconds,
             {.name = "seconds",
              .label = "Length",
              .unit = "s",
              .help = "The video's length. Keyframes and captions keep their times.",
              .limits = {0.001, longest_video_seconds},
              .slider = {1, 120},
              .logarithmic = true});
    made.add(&RenderSettings::fps, {.name = "fps",
                                    .label = "Frames a second",
                                    .help = "The video's frame rate.",
                                    .limits = {1, 240},
                                    .slider = {10, 120}});
    made.add(&RenderSettings::panels,
             {.name = "panels", .label = "With panels", .help = "Show the window's panels too."});
    made.add(&RenderSettings::until,
             {.name = "until",
              .label = "Until",
              .help = "If given, the simulation time of a video's last frame, in place of end_time.",
              .limits = {0, 1e30}});
    made.add(&RenderSettings::still_time,
             {.name = "time",
              .label = "Time",
              .help = "If given, the simulation time of a still, in place of end_time.",
              .limits = {0, 1e30}});
    made.add(&RenderSettings::at_seconds, {.name = "at",
                                           .label = "At",
                                           .unit = "s",
                                           .help = "If given, a still shows this moment of the video.",
                                           .limits = {0, longest_video_seconds}});
    return made;
  }();
  return table;
}

}  // namespace warpglass
