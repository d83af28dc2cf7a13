#pragma once

#include "app/ui/frame.h"

namespace warpglass {

/// A picture's place on the screen: it turns places in the field into points, and back.
struct Viewport {
  Viewport(Area place, float pixels_to_a_point, const Layers& layers, const PaneSettings& settings)
      : area(place),
        scale(pixels_to_a_point),
        extent(layers.height->extent),
        shape(layers.height->shape()),
        pane(settings.fitted_to(*layers.colour)),
        legend(&layers.colour->legend) {
    if (has_panels()) shape = {{0, std::clamp(area.width() / area.height(), 0.8F, 1.7F)}, {0, 1}};
  }

  Area area;
  float scale;  ///< Pixels to a point.
  Rectangle extent;
  Rectangle shape;
  PaneSettings pane;
  const Legend* legend;

  [[nodiscard]] bool is_flat() const { return pane.mode == ViewMode::flat; }
  /// Then the camera does not move it.
  [[nodiscard]] bool has_panels() const { return !legend->panels.empty(); }

  [[nodiscard]] Projection projection(const Camera& camera) const {
    return {has_panels() ? Camera{} : camera,
            shape,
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
/// Where a panel lies on the screen; and the frames, plots and outer axes of them all.
Area area_of(const Viewport& viewport, const Panel& panel);
void draw_panel_axes(const Frame& frame, const Viewport& viewport);
/// Up the leftmost edge of a volume.
void draw_upright_axis(const Frame& frame, const Viewport& viewport, Interval range);
void draw_colour_bar(const Frame& frame, Area area, const ColourScale& scale, const Quantity& quantity);

}  // namespace warpglass
