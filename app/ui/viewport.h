#pragma once

#include "app/ui/frame.h"

namespace warpglass {

/// A picture's place on the screen: it turns places in the field into points, and back.
struct Viewport {
  Area area;
  float scale;  ///< Pixels to a point.
  Rectangle extent;
  PaneSettings pane;

  [[nodiscard]] bool is_flat() const { return pane.mode == ViewMode::flat; }

  [[nodiscard]] Projection projection(const Camera& camera) const {
    return {camera,
            extent,
            pane.relief,
            is_flat(),
            {std::round(area.width() * scale), std::round(area.height() * scale)}};
  }
  [[nodiscard]] glm::dvec2 pixel_at(ImVec2 point) const {
    return {(point.x - area.low.x) * scale, (point.y - area.low.y) * scale};
  }
  [[nodiscard]] ImVec2 point_of(const Projection& seen, glm::dvec3 place) const {
    const glm::dvec2 pixel = seen.pixel_of(place);
    return area.low + ImVec2(static_cast<float>(pixel.x), static_cast<float>(pixel.y)) / scale;
  }
};

/// Pan, zoom, orbit and the simulation's tool, for the last ImGui item. `under_cursor` is in the world.
void steer(Frame& frame, const Viewport& viewport, const Field& field, std::optional<Point> under_cursor);

void place_probe(Frame& frame, const Viewport& viewport, Point at);
void drag_line(Frame& frame, const Viewport& viewport, Point at);
void draw_measure_marks(const Frame& frame, const Viewport& viewport,
                        const std::function<ImVec2(Point)>& point_of);

/// On whole pixels, so that a picture's texture is not resampled.
Area snapped(Area area, float scale);

/// Ticks and titles: around the visible part of a flat map, or along the near edges of a block.
void draw_flat_axes(const Frame& frame, const Viewport& viewport, Area visible);
void draw_block_axes(const Frame& frame, const Viewport& viewport);
/// Up the leftmost edge of a volume.
void draw_upright_axis(const Frame& frame, const Viewport& viewport, Interval range);
void draw_colour_bar(const Frame& frame, Area area, const ColourScale& scale, const Quantity& quantity);

}  // namespace warpglass
