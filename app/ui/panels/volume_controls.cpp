// The sidebar's controls for a 3D field: slices, an isosurface, or a cloud whose transfer function is drawn
// with the mouse.
#include <algorithm>
#include <cmath>

#include "app/ui/panels.h"
#include "app/ui/widgets/parameter_row.h"
#include "app/ui/widgets/widgets.h"

namespace warpglass {
namespace {

constexpr int transfer_segments = 24;

/// The transfer function's knots after the cursor has moved between two points, given as fractions of the
/// graph's sides.
Value transfer_after_stroke(const VolumeStyle& style, Point from, Point to) {
  if (from.x > to.x) std::swap(from, to);
  Value::List knots;
  for (int i = 0; i <= transfer_segments; ++i) {
    const double fraction = 1.0 * i / transfer_segments;
    const bool crossed =
        i >= std::lround(from.x * transfer_segments) && i <= std::lround(to.x * transfer_segments);
    const double drawn = std::lerp(
        from.y, to.y, to.x > from.x ? std::clamp((fraction - from.x) / (to.x - from.x), 0.0, 1.0) : 1.0);
    knots.push_back(Value::pair(std::round(1000 * fraction) / 1000,
                                std::round(100 * (crossed ? drawn : style.opacity_at(fraction))) / 100));
  }
  return knots;
}

/// Draws the transfer function as a graph over the colour bar. The user redraws it by dragging.
void draw_transfer_graph(Frame& frame, const std::string& key, const VolumeStyle& style,
                         const ColourMap& map) {
  Area area = take_row(72);
  invisible_button(frame, "transfer", area);
  tooltip("Draw here: the higher the curve, the more opaque that colour.", key);
  draw_gradient(area.take_bottom(7), map, false);
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(area.low, area.high, frame.palette.backdrop);
  std::vector<ImVec2> curve;
  for (int x = 0; x < static_cast<int>(area.width()); ++x) {
    const double fraction = static_cast<float>(x) / area.width();
    const ImVec2 top(
        area.low.x + static_cast<float>(x),
        area.high.y - area.height() * static_cast<float>(std::clamp(style.opacity_at(fraction), 0.0, 1.0)));
    const glm::vec3 colour = map.at(fraction);
    draw.AddRectFilled(top, {top.x + 1, area.high.y},
                       ImGui::ColorConvertFloat4ToU32({colour.r, colour.g, colour.b, 0.75F}));
    if (x % 3 == 0) curve.push_back(top);
  }
  draw.AddPolyline(curve.data(), static_cast<int>(curve.size()), frame.palette.text, ImDrawFlags_None, 1.5F);
  if (!ImGui::IsItemActive()) return;
  const auto fraction_at = [&](ImVec2 point) {
    return Point{std::clamp((point.x - area.low.x) / area.width(), 0.0F, 1.0F),
                 std::clamp((area.high.y - point.y) / area.height(), 0.0F, 1.0F)};
  };
  const ImVec2 at = ImGui::GetMousePos();
  frame.set(key, transfer_after_stroke(
                     style, fraction_at(ImGui::IsItemActivated() ? at : at - ImGui::GetIO().MouseDelta),
                     fraction_at(at)));
}

}  // namespace

void draw_volume_controls(Frame& frame, const Field& field) {
  const std::size_t index = frame.ui.selected_pane;
  const ColourSettings colours = frame.scene().colour_settings(field.info->quantity.name);
  const ColourMap& map = colours.map_for(*field.info);
  const VolumeStyle style = frame.scene().pane_settings(index).volume_style(*field.info);
  const auto draw_keys = [&](std::initializer_list<const char*> names) {
    for (const char* name : names)
      draw_parameter(frame, find_parameter(pane_parameters().parameters(), name), pane_key(index, name));
  };
  draw_keys({"volume"});
  if (style.kind == VolumeStyle::Kind::slices) return draw_keys({"slice_x", "slice_y", "slice_z"});
  if (style.kind == VolumeStyle::Kind::isosurface) return draw_keys({"iso", "opacity"});
  draw_transfer_graph(frame, pane_key(index, "transfer"), style, map);
  draw_keys({"opacity", "edges"});
}

}  // namespace warpglass
