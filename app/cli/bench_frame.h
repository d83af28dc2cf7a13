#pragma once

#include "app/scene/scene.h"

namespace warpglass {

struct FrameTiming {
  std::string size;
  int frames;
  Seconds time;
};

/// Times the drawing of a video's frames, from a new snapshot on the device to pixels on the host.
/// Throws RunError if there is no OpenGL, or if the frames are wrong.
FrameTiming time_frames(Device& device, std::span<const std::string> assignments);

}  // namespace warpglass
