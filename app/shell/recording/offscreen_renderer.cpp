// Keeps one readback in flight, so that drawing and reading overlap.
#include "app/shell/recording/offscreen_renderer.h"

namespace warpglass {

OffscreenRenderer::OffscreenRenderer(DisplayPath path, Size size, bool panels,
                                     std::function<Bitmap(Bitmap)> deliver)
    : composer_(path, Quality::best), canvas_(size, 1), panels_(panels), deliver_(std::move(deliver)) {}

void OffscreenRenderer::draw(const AppState& app_state) {
  if (!std::exchange(started_, true)) composer_.settle(app_state, canvas_, panels_);
  composer_.draw(app_state, canvas_, panels_);
  readback_.start(canvas_);
  if (readback_.pending() > 1) reusable_ = deliver_(readback_.take(std::move(reusable_)));
}

void OffscreenRenderer::flush() {
  while (readback_.pending() > 0) reusable_ = deliver_(readback_.take(std::move(reusable_)));
}

}  // namespace warpglass
