#pragma once

#include <filesystem>
#include <string>

#include "render/gl/canvas.h"

namespace warpglass {

/// Where the frames of a video go. Its calls throw RunError, and may be slow: see Encoder.
class FrameSink {
 public:
  virtual ~FrameSink() = default;

  virtual void write(const Image& frame) = 0;
  /// Completes the output. `scene` replaces the text that it was started with, where that is possible.
  virtual void finish(const std::string& scene) = 0;
  /// After the frames' source has failed or was stopped: completes what there is, but replaces no older
  /// output.
  virtual void salvage() = 0;
};

}  // namespace warpglass
