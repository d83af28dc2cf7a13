#pragma once

#include <functional>

#include "app/ui/composer.h"
#include "render/gl/readback.h"

namespace warpglass {

/// Draws a video's frames off the screen. Each comes out a little later, so that the GPU is drawing the next
/// while the CPU takes it. It needs a current OpenGL context for as long as it lives.
class OffscreenRenderer {
 public:
  /// `deliver` may give back an image that it has done with, to be used again.
  OffscreenRenderer(DisplayPath path, Size size, bool panels, std::function<Bitmap(Bitmap)> deliver);

  /// Throws RunError if a field cannot be drawn.
  void draw(const AppState& app_state);
  /// Delivers the frames that are still on their way.
  void flush();

  [[nodiscard]] const Composer& composer() const { return composer_; }

 private:
  Composer composer_;
  Canvas canvas_;
  Readback readback_;
  Bitmap spent_;
  bool panels_;
  bool started_ = false;
  std::function<Bitmap(Bitmap)> deliver_;
};

}  // namespace warpglass
