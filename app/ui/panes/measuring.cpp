// The line and the probes: placing them with the mouse, and their marks on a picture.
#include <algorithm>
#include <cmath>

#include "app/scene/experiment_settings.h"
#include "app/ui/panels.h"
#include "app/ui/panes/viewport.h"
#include "app/ui/widgets/numbers.h"
#include "app/ui/widgets/widgets.h"
#include "compute/base/format.h"

namespace warpglass {
namespace {

Value row_of(const Frame& frame, const Viewport& viewport, Point at) {
  const double resolution =
      std::min(viewport.extent.x.width(), viewport.extent.y.width()) / 1000 / frame.view.zoom;
  return Value::pair(round_to(at.x, resolution), round_to(at.y, resolution));
}

}  // namespace

std::vector<Tool> tools_of(const Scene& scene) {
  std::vector<Tool> tools = scene.type->tools;
  std::erase_if(tools,
                [&](const Tool& tool) { return tool.applies && !tool.applies(scene.setup.parameters); });
  if (tools.empty()) tools.push_back({"look", "Look", "Drag to move the view"});
  tools.push_back({"probe", "Probe", "Click to plot a place against time, and again to remove it"});
  tools.push_back({"line", "Line", "Drag a line to plot along; click to remove it", Tool::Gesture::brush});
  return tools;
}

void place_probe(Frame& frame, const Viewport& viewport, Point at) {
  const double near = 0.02 * std::max(viewport.extent.x.width(), viewport.extent.y.width()) / frame.view.zoom;
  Value::List probes = frame.value("measure.probes").list();
  const auto is_near = [&](const Value& row) {
    const Point probe = points_of(Value::List{row}).front();
    return std::hypot(probe.x - at.x, probe.y - at.y) < near;
  };
  if (std::erase_if(probes, is_near) == 0) probes.push_back(row_of(frame, viewport, at));
  measure(frame, {{"measure.probes", probes}});
}

void drag_line(Frame& frame, const Viewport& viewport, Point at) {
  std::optional<Point>& start = frame.ui.line_start;
  if (!ImGui::IsItemActive() || !ImGui::IsMouseDown(ImGuiMouseButton_Left)) return;
  if (ImGui::IsItemActivated() || !start) start = at;
  const Value from = row_of(frame, viewport, *start);
  const Value to = row_of(frame, viewport, at);
  const Value line = from == to ? Value::List{} : Value::List{from, to};
  if (line != frame.value("measure.line")) measure(frame, {{"measure.line", line}});
}

void draw_measure_marks(const Frame& frame, const Viewport& viewport,
                        const std::function<ImVec2(Point)>& point_of) {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.PushClipRect(viewport.area.low, viewport.area.high, true);
  const auto dot = [&](ImVec2 at, ImU32 colour) {
    draw.AddCircleFilled(at, 5, IM_COL32_BLACK);
    draw.AddCircleFilled(at, 3.5F, colour);
  };
  if (const std::vector<Point> ends = points_of(frame.value("measure.line")); !ends.empty()) {
    const int pieces = viewport.is_flat() ? 1 : 40;
    std::vector<ImVec2> points;
    for (int i = 0; i <= pieces; ++i) {
      const double fraction = 1.0 * i / pieces;
      points.push_back(
          point_of({std::lerp(ends[0].x, ends[1].x, fraction), std::lerp(ends[0].y, ends[1].y, fraction)}));
    }
    draw.AddPolyline(points.data(), pieces + 1, IM_COL32(0, 0, 0, 150), ImDrawFlags_None, 4);
    draw.AddPolyline(points.data(), pieces + 1, IM_COL32_WHITE, ImDrawFlags_None, 1.6F);
    dot(points.front(), IM_COL32_WHITE);
  }
  const UseFont font(frame.fonts.strong, text_size::small);
  std::size_t number = 0;
  for (const Point probe : points_of(frame.value("measure.probes"))) {
    const ImVec2 at = point_of(probe);
    dot(at, frame.palette.curves.at(number++ % frame.palette.curves.size()));
    if (viewport.area.contains(at))
      put_badge(at - ImVec2(0, 8), {0.5F, 1}, viewport.area, formatted("P{}", number));
  }
  draw.PopClipRect();
}

}  // namespace warpglass
