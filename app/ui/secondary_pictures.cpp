// Tiles share one Picture, and keep only a copy of its pixels.
#include "app/ui/secondary_pictures.h"

namespace warpglass {

Picture& SecondaryPictures::picture(std::size_t pane) {
  while (pictures_.size() <= pane) pictures_.emplace_back(quality_);
  return pictures_[pane];
}

const gl::Texture& SecondaryPictures::tile(std::size_t run, const std::shared_ptr<const Snapshot>& snapshot,
                                           const Drawable& drawable, const PictureStyle& style,
                                           const Projection& projection) {
  if (const auto old = tiles_.find(run); old != tiles_.end()) {
    const Tile& tile = old->second;
    if (tile.snapshot.lock() == snapshot && tile.field == drawable.info && tile.style == style &&
        tile.projection == projection)
      return tile.pixels;
  }
  Picture& picture = tile_picture_ ? *tile_picture_ : tile_picture_.emplace(Quality::best);
  gl::Texture pixels = picture.draw({textures, drawable, style, projection}, snapshot).copy();
  return tiles_.insert_or_assign(run, Tile{snapshot, drawable.info, style, projection, std::move(pixels)})
      .first->second.pixels;
}

}  // namespace warpglass
