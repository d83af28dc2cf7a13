// The interface that a video file and a sequence of PNGs share.
#pragma once

#include <filesystem>
#include <string>

#include "render/gl/canvas.h"

namespace warpglass {

/// Where the frames of a video go. Its functions throw RunError. They may be slow, so an Encoder calls them
/// on its own thread.
class FrameSink {
 public:
  virtual ~FrameSink() = default;

  virtual void write(const Bitmap& frame) = 0;
  /// Completes the output. Where the format allows, `scene` replaces the embedded text that it was started
  /// with.
  virtual void finish(const std::string& scene) = 0;
  /// Completes what has been written when the render failed or was stopped. No older output is replaced.
  virtual void finish_partial() = 0;
};

}  // namespace warpglass
