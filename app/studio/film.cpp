#include "app/studio/film.h"

namespace warpglass {

Film::Film(DisplayPath path, Size size, bool panels, std::function<void(Image)> deliver)
    : composer_(path, Quality::best), canvas_(size, 1), panels_(panels), deliver_(std::move(deliver)) {}

void Film::draw(const Exhibit& exhibit) {
  if (!std::exchange(started_, true)) composer_.settle(exhibit, canvas_, panels_);
  composer_.draw(exhibit, canvas_, panels_);
  readback_.start(canvas_);
  if (readback_.pending() > 1) deliver_(readback_.take());
}

void Film::flush() {
  while (readback_.pending() > 0) deliver_(readback_.take());
}

}  // namespace warpglass
