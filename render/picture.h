#pragma once

#include "render/gl/canvas.h"
#include "render/sprite_view.h"
#include "render/stroke_view.h"
#include "render/surface_view.h"
#include "render/volume_view.h"

namespace warpglass {

enum class Quality : std::uint8_t {
  best,
  /// A moving cloud gets fewer rays. A software renderer also gets coarser meshes, and draws in full only a
  /// picture at rest.
  lively,
};

/// One pane's picture, kept as a texture and drawn again only when something has changed.
class Picture {
 public:
  explicit Picture(Quality quality);

  /// The projection's viewport gives the size in pixels.
  const gl::Texture& draw(FieldTextures& textures, const std::shared_ptr<const Snapshot>& snapshot,
                          const Layers& layers, const PictureStyle& style, const Projection& projection);

  /// The (u, v) that the latest picture shows at a pixel. Nothing off the field.
  [[nodiscard]] std::optional<Point> pick(glm::dvec2 pixel) const;

 private:
  struct Drawn {
    std::weak_ptr<const Snapshot> snapshot;
    const FieldInfo* field;
    PictureStyle style;
    Projection projection;
    Canvas canvas;
    bool in_full;
  };

  Quality quality_;
  bool sparing_;
  SurfaceView surface_;
  StrokeView strokes_;
  VolumeView volume_;
  std::optional<SpriteView> sprites_;
  std::optional<Drawn> drawn_;
  int frames_at_rest_ = 0;
};

}  // namespace warpglass
