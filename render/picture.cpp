// Decides whether a picture must be drawn again and in how much detail, and hands it to the right renderer.
#include "render/picture.h"

#include <algorithm>
#include <glm/common.hpp>

#include "compute/data/viewpoint.h"

namespace warpglass {
namespace {

/// The image lies in the pane's middle, and their shorter sides are equally long.
std::optional<Pick> pick_in_depths(const Image* image, const Projection& projection, glm::dvec2 pixel) {
  if (image == nullptr || !image->depths) return std::nullopt;
  const glm::dvec2 pane = projection.viewport();
  const glm::dvec2 size(image->size.x, image->size.y);
  const glm::dvec2 own =
      glm::floor(size / 2.0 + (pixel - pane / 2.0) * std::min(size.x, size.y) / std::min(pane.x, pane.y));
  if (std::min(own.x, own.y) < 0 || own.x >= size.x || own.y >= size.y) return std::nullopt;
  const float depth =
      image->depths->download(static_cast<std::size_t>(own.y * size.x + own.x), 1, Queue::display).front();
  const std::optional<glm::dvec3> beside_target = projection.pan_point_at(pixel);
  if (std::isnan(depth) || !beside_target) return std::nullopt;
  return Pick{glm::mix(projection.eye(), *beside_target, 1 + depth / Viewpoint::distance)};
}

}  // namespace

Picture::Picture(Quality quality)
    : quality_(quality),
      is_software_(quality == Quality::lively && gl::driver().is_software),
      surface_(is_software_),
      water_(is_software_) {}

const gl::Texture& Picture::draw(const DrawCall& call, const std::shared_ptr<const Snapshot>& snapshot) {
  const auto& [cache, drawable, style, projection] = call;
  const bool same = drawn_ && drawn_->snapshot.lock() == snapshot && drawn_->drawable.info == drawable.info &&
                    drawn_->style == style && drawn_->projection == projection;
  constexpr int frames_to_settle = 6;
  frames_at_rest_ = same ? std::min(frames_at_rest_ + 1, frames_to_settle) : 0;
  const bool is_volume = drawable.layers() != nullptr && !drawable.z.empty();
  const bool is_cloud = is_volume && style.volume.kind == VolumeStyle::Kind::cloud;
  const bool has_triangles = drawable.as<Mesh>() != nullptr ||
                             (drawable.layers() != nullptr && !is_volume && style.mode == ViewMode::surface);
  const bool is_slow =
      (is_software_ && (has_triangles || is_volume)) || (is_cloud && quality_ == Quality::lively);
  const bool in_full_detail = style.mode == ViewMode::flat || !is_slow || frames_at_rest_ == frames_to_settle;
  const int samples = in_full_detail && has_triangles ? 4 : 1;
  const glm::ivec2 pixels(
      glm::ceil(projection.viewport() / (is_volume && !in_full_detail && is_software_ ? 2.5 : 1)));
  const Size size{pixels.x, pixels.y};
  const bool fits = drawn_ && drawn_->canvas.size() == size && drawn_->canvas.samples() == samples;
  if (same && fits && drawn_->in_full_detail == in_full_detail) return drawn_->canvas.texture();

  const gl::KeepTarget keep;
  Canvas canvas = fits ? std::move(drawn_->canvas) : Canvas(size, samples);
  drawn_.reset();
  const gl::Texture* relief = render(call, canvas, in_full_detail);
  shapes_.draw(call, snapshot->shapes_on(drawable.field != nullptr ? *drawable.field->info : *drawable.info),
               relief);
  canvas.end();
  gl::check("drawing a field");
  return drawn_.emplace(snapshot, drawable, style, projection, std::move(canvas), in_full_detail)
      .canvas.texture();
}

const gl::Texture* Picture::render(const DrawCall& call, Canvas& canvas, bool in_full_detail) {
  const Drawable& drawable = call.drawable;
  if (drawable.layers() != nullptr && drawable.z.empty()) {
    SurfaceRenderer& renderer = drawable.layers()->liquid != nullptr ? water_ : surface_;
    renderer.prepare(call);
    canvas.begin(call.style.background);
    renderer.draw(call);
    return &renderer.relief();
  }
  if (drawable.as<Points>() != nullptr) points_.prepare(call, canvas.size());
  canvas.begin(call.style.background);
  if (drawable.as<Points>() != nullptr) {
    points_.draw(call.style);
  } else if (drawable.as<Mesh>() != nullptr) {
    mesh_.draw(call);
  } else if (drawable.layers() == nullptr) {
    image_.draw(call);
  } else {
    using Detail = VolumeRenderer::Detail;
    const Detail moving = is_software_ ? Detail{0.75} : Detail{1, canvas.size().y > 480 ? 2 : 1};
    volume_.draw(call, in_full_detail ? Detail{1.5} : moving);
  }
  return nullptr;
}

std::optional<Pick> Picture::pick(DisplayCache& cache, glm::dvec2 pixel) {
  const std::shared_ptr<const Snapshot> snapshot = drawn_ ? drawn_->snapshot.lock() : nullptr;
  if (!drawn_ || !snapshot) return std::nullopt;
  const Drawable& drawable = drawn_->drawable;
  const bool is_flat = drawn_->style.mode == ViewMode::flat;
  if (drawable.info->is_from_viewpoint && drawable.as<Mesh>() == nullptr)
    return pick_in_depths(drawable.as<Image>(), drawn_->projection, pixel);
  // From above, a probe reads the points' Field if they have one, which also has values between them.
  if (const auto* points = drawable.as<Points>();
      points != nullptr && (!is_flat || drawable.field == nullptr)) {
    const auto index = points_.pick({cache, drawable, drawn_->style, drawn_->projection}, pixel);
    if (!index) return std::nullopt;
    const Vertex point = points->vertex(*index);
    const auto [x, y, z] = point.position;
    const Point fraction = drawable.extent.fraction_of({x, y});
    return Pick{{fraction.x, fraction.y, drawable.height_at({x, y}, {}, z)}, point};
  }
  std::optional<float> depth = 0.5F;
  if (!is_flat || drawable.as<Mesh>() != nullptr)
    depth = drawn_->canvas.depth_at(static_cast<int>(pixel.x),
                                    drawn_->canvas.size().y - 1 - static_cast<int>(pixel.y));
  if (!depth) return std::nullopt;
  const glm::dvec3 position = drawn_->projection.unproject(pixel, *depth);
  const bool inside = std::min(position.x, position.y) >= 0 && std::max(position.x, position.y) <= 1;
  return inside ? std::optional(Pick{position}) : std::nullopt;
}

}  // namespace warpglass
