// Picture: one pane's output, drawn by the renderer for its type and kept as a texture until something
// changes.
#pragma once

#include <memory>
#include <optional>

#include "render/gl/canvas.h"
#include "render/renderers/image_renderer.h"
#include "render/renderers/mesh_renderer.h"
#include "render/renderers/points_renderer.h"
#include "render/renderers/shapes_renderer.h"
#include "render/renderers/volume_renderer.h"
#include "render/renderers/water_renderer.h"

namespace warpglass {

enum class Quality : std::uint8_t {
  best,
  /// A moving cloud gets fewer rays. Software OpenGL also gets coarser meshes, and full detail only at rest.
  lively,
};

/// What a picture shows at a pixel.
struct Pick {
  glm::dvec3 position;          ///< In box coordinates.
  std::optional<Vertex> point;  ///< Set if it is one of some Points.
};

class Picture {
 public:
  explicit Picture(Quality quality);

  /// The call's drawable must belong to `snapshot`. The projection's viewport gives the size in pixels.
  const gl::Texture& draw(const DrawCall& call, const std::shared_ptr<const Snapshot>& snapshot);

  /// Asks the latest picture. Nothing if the pixel shows only the background.
  [[nodiscard]] std::optional<Pick> pick(DisplayCache& cache, glm::dvec2 pixel);

 private:
  struct Drawn {
    std::weak_ptr<const Snapshot> snapshot;
    Drawable drawable;  ///< It is valid only while the snapshot lives.
    PictureStyle style;
    Projection projection;
    Canvas canvas;
    bool in_full_detail;
  };

  /// Returns the relief, if what it drew is a surface.
  const gl::Texture* render(const DrawCall& call, Canvas& canvas, bool in_full_detail);

  Quality quality_;
  bool is_software_;
  SurfaceRenderer surface_;
  WaterRenderer water_;
  VolumeRenderer volume_;
  PointsRenderer points_;
  MeshRenderer mesh_;
  ImageRenderer image_;
  ShapesRenderer shapes_;
  std::optional<Drawn> drawn_;
  int frames_at_rest_ = 0;
};

}  // namespace warpglass
