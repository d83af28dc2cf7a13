// Holds the pictures of runs other than the scene's own: run A of a comparison, and a sweep's tiles.
#pragma once

#include <deque>

#include "render/picture.h"

namespace warpglass {

class SecondaryPictures {
 public:
  SecondaryPictures(DisplayPath path, Quality quality) : textures(path), quality_(quality) {}

  Picture& picture(std::size_t pane);

  /// Tiles share one set of shaders, and keep only their pixels. Each is drawn again only when it has
  /// changed.
  const gl::Texture& tile(std::size_t run, const std::shared_ptr<const Snapshot>& snapshot,
                          const Drawable& drawable, const PictureStyle& style, const Projection& projection);
  void forget_tiles() { tiles_.clear(); }

  DisplayCache textures;

 private:
  struct Tile {
    std::weak_ptr<const Snapshot> snapshot;
    const OutputInfo* field;
    PictureStyle style;
    Projection projection;
    gl::Texture pixels;
  };

  Quality quality_;
  std::deque<Picture> pictures_;
  std::optional<Picture> tile_picture_;
  std::map<std::size_t, Tile> tiles_;
};

}  // namespace warpglass
