// Viewport: where a picture lies on the screen. Also what is drawn round one, and what the mouse does in one.
#pragma once

#include "app/ui/frame.h"

namespace warpglass {

/// It turns box coordinates into points on the screen, and back.
struct Viewport {
  Viewport(Area where, float pixels_to_a_point, const Drawable& drawable, const PaneSettings& settings)
      : area(where),
        scale(pixels_to_a_point),
        extent(drawable.extent),
        pane(settings.fitted_to(drawable)),
        legend(drawable.legend),
        box{drawable.shape(), pane.relief,
            is_flat() ? CameraKind::overhead : (drawable.z.empty() ? CameraKind::ground : CameraKind::orbit),
            drawable.info->is_from_viewpoint || (drawable.as<Mesh>() != nullptr && !drawable.z.empty())} {
    box.is_y_down = legend->is_y_down && drawable.as<Mesh>() == nullptr && drawable.corner_plot == nullptr;
    box.is_x_left = legend->is_sky;
    if (drawable.corner_plot == nullptr) return;
    panels = drawable.corner_plot->panels;
    box.floor = {{0, std::clamp(area.width() / area.height(), 0.8F, 1.7F)}, {0, 1}};
  }

  Area area;
  float scale;  ///< Pixels to a point.
  Rectangle extent;
  PaneSettings pane;
  const Legend* legend;
  ViewBox box;
  std::span<const CornerPlot::Panel> panels;  ///< Empty unless it shows a corner plot.

  [[nodiscard]] bool is_flat() const { return pane.mode == ViewMode::flat; }
  /// The camera does not move a corner plot.
  [[nodiscard]] bool has_panels() const { return !panels.empty(); }

  [[nodiscard]] Projection projection(const Camera& camera) const {
    return {has_panels() ? Camera{} : camera,
            box,
            {std::round(area.width() * scale), std::round(area.height() * scale)}};
  }
  [[nodiscard]] glm::dvec2 pixel_at(ImVec2 point) const {
    return {(point.x - area.low.x) * scale, (point.y - area.low.y) * scale};
  }
  [[nodiscard]] ImVec2 point_of(const Projection& seen, glm::dvec3 position) const {
    const glm::dvec2 pixel = seen.pixel_of(position);
    return area.low + ImVec2(static_cast<float>(pixel.x), static_cast<float>(pixel.y)) / scale;
  }
  /// Where the whole of a flat map lies, which may reach beyond `area`.
  [[nodiscard]] Area map_area(const Projection& seen) const {
    const double top = box.is_y_down ? 0 : 1;
    const double left = box.is_x_left ? 1 : 0;
    return {point_of(seen, {left, top, 0.5}), point_of(seen, {1 - left, 1 - top, 0.5})};
  }
};

/// Pans, zooms, orbits or uses the simulation's tool, as the mouse on the last ImGui item asks.
void handle_mouse(Frame& frame, const Viewport& viewport, const Drawable& drawable,
                  const std::optional<Pick>& under_cursor);

void place_probe(Frame& frame, const Viewport& viewport, Point at);
void drag_line(Frame& frame, const Viewport& viewport, Point at);
void draw_measure_marks(const Frame& frame, const Viewport& viewport,
                        const std::function<ImVec2(Point)>& point_of);

/// Rounds to whole pixels, so that a picture's texture is not resampled.
Area snapped(Area area, float scale);

/// Ticks and titles: around the visible part of a flat map, or along the near edges of a 3D box.
void draw_flat_axes(const Frame& frame, const Viewport& viewport, Area visible);
void draw_box_axes(const Frame& frame, const Viewport& viewport);
/// Where a corner plot's panel lies on the screen.
Area area_of(const Viewport& viewport, const CornerPlot::Panel& panel);
/// Draws the panels' frames, their line plots, and the axes round the outside.
void draw_panel_axes(const Frame& frame, const Viewport& viewport);
/// Draws a volume's z axis, up its leftmost edge.
void draw_z_axis(const Frame& frame, const Viewport& viewport, Interval range);
void draw_colour_bar(const Frame& frame, Area area, const ColourScale& scale, const Quantity& quantity);

}  // namespace warpglass
