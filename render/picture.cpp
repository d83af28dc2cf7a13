#include "render/picture.h"

#include <algorithm>
#include <glm/common.hpp>

namespace warpglass {

Picture::Picture(Quality quality)
    : quality_(quality),
      sparing_(quality == Quality::lively && gl::driver().is_software),
      surface_(sparing_) {}

const gl::Texture& Picture::draw(FieldTextures& textures, const std::shared_ptr<const Snapshot>& snapshot,
                                 const Layers& layers, const PictureStyle& style,
                                 const Projection& projection) {
  const bool same = drawn_ && drawn_->snapshot.lock() == snapshot && drawn_->field == layers.colour->info &&
                    drawn_->style == style && drawn_->projection == projection;
  constexpr int frames_to_settle = 6;
  frames_at_rest_ = same ? std::min(frames_at_rest_ + 1, frames_to_settle) : 0;
  const bool is_volume = layers.colour->is_volume();
  const bool is_cloud = is_volume && style.volume.kind == VolumeStyle::Kind::cloud;
  const bool is_slow = (sparing_ && !layers.colour->sprites) || (is_cloud && quality_ == Quality::lively);
  const bool in_full = style.mode == ViewMode::flat || !is_slow || frames_at_rest_ == frames_to_settle;
  const int samples =
      in_full && style.mode == ViewMode::surface && !is_volume && !layers.colour->sprites ? 4 : 1;
  const glm::ivec2 pixels(glm::ceil(projection.viewport() / (is_volume && !in_full && sparing_ ? 2.5 : 1)));
  const Size size{pixels.x, pixels.y};
  const bool fits = drawn_ && drawn_->canvas.size() == size && drawn_->canvas.samples() == samples;
  if (same && fits && drawn_->in_full == in_full) return drawn_->canvas.texture();

  const gl::KeepTarget keep;
  Canvas canvas = fits ? std::move(drawn_->canvas) : Canvas(size, samples);
  drawn_.reset();
  if (layers.colour->sprites) {
    SpriteView& sprites = sprites_ ? *sprites_ : sprites_.emplace();
    sprites.prepare(textures, *layers.colour, style, projection, size);
    canvas.begin(style.background);
    sprites.draw(style);
  } else if (is_volume) {
    canvas.begin(style.background);
    const auto moving = sparing_ ? VolumeView::Detail{0.75} : VolumeView::Detail{1, size.y > 480 ? 2 : 1};
    volume_.draw(textures, *layers.colour, style, projection, in_full ? VolumeView::Detail{1.5} : moving);
  } else {
    surface_.prepare(textures, layers, style, projection);
    canvas.begin(style.background);
    surface_.draw(textures, layers, style, projection);
  }
  strokes_.draw(snapshot->shapes_on(*layers.colour), *layers.height, surface_.relief(), style, projection);
  canvas.end();
  gl::check("drawing a field");
  return drawn_.emplace(snapshot, layers.colour->info, style, projection, std::move(canvas), in_full)
      .canvas.texture();
}

std::optional<Point> Picture::pick(glm::dvec2 pixel) const {
  if (!drawn_) return std::nullopt;
  std::optional<float> depth = 0.5F;
  if (drawn_->style.mode == ViewMode::surface) {
    depth = drawn_->canvas.depth_at(static_cast<int>(pixel.x),
                                    drawn_->canvas.size().y - 1 - static_cast<int>(pixel.y));
  }
  if (!depth) return std::nullopt;
  const glm::dvec3 place = drawn_->projection.place_at(pixel, *depth);
  const bool inside = std::min(place.x, place.y) >= 0 && std::max(place.x, place.y) <= 1;
  return inside ? std::optional(Point{place.x, place.y}) : std::nullopt;
}

}  // namespace warpglass
