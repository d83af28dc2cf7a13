// Draws the frames of a video with no window, for `render` and `bench`.
#pragma once

#include <functional>

#include "app/ui/composer.h"
#include "render/gl/readback.h"

namespace warpglass {

/// Each frame is delivered one call late, so that the GPU draws the next while the CPU reads this one.
/// It needs a current OpenGL context for as long as it lives.
class OffscreenRenderer {
 public:
  /// `deliver` may give back an image that it no longer needs, whose memory is then reused.
  OffscreenRenderer(DisplayPath path, Size size, bool panels, std::function<Bitmap(Bitmap)> deliver);

  /// Throws RunError if a field cannot be drawn.
  void draw(const AppState& app_state);
  /// Delivers the frames that are still being read back.
  void flush();

  [[nodiscard]] const Composer& composer() const { return composer_; }

 private:
  Composer composer_;
  Canvas canvas_;
  Readback readback_;
  Bitmap reusable_;
  bool panels_;
  bool started_ = false;
  std::function<Bitmap(Bitmap)> deliver_;
};

}  // namespace warpglass
