#include "app/studio/film.h"

namespace warpglass {

Film::Film(DisplayPath path, Size size, bool panels, std::function<Image(Image)> deliver)
    : composer_(path, Quality::best), canvas_(size, 1), panels_(panels), deliver_(std::move(deliver)) {}

void Film::draw(const Exhibit& exhibit) {
  if (!std::exchange(started_, true)) composer_.settle(exhibit, canvas_, panels_);
  composer_.draw(exhibit, canvas_, panels_);
  readback_.start(canvas_);
  if (readback_.pending() > 1) spent_ = deliver_(readback_.take(std::move(spent_)));
}

void Film::flush() {
  while (readback_.pending() > 0) spent_ = deliver_(readback_.take(std::move(spent_)));
}

}  // namespace warpglass
