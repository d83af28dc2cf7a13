// What the mouse does over a picture: it uses the chosen tool, or else moves the camera.
#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <utility>

#include "app/ui/panels.h"
#include "app/ui/panes/viewport.h"
#include "app/ui/widgets/numbers.h"

namespace warpglass {
namespace {

/// Moves the camera so that what `before` showed at `from` comes to lie at `to`.
void pan(const Viewport& viewport, const Camera& before, Camera& camera, ImVec2 from, ImVec2 to) {
  const auto held = viewport.projection(before).pan_point_at(viewport.pixel_at(from));
  const auto found = viewport.projection(camera).pan_point_at(viewport.pixel_at(to));
  if (!held || !found) return;
  const auto moved = [](double centre, double shift) { return std::clamp(centre + shift, 0.0, 1.0); };
  camera.centre = {moved(camera.centre.x, held->x - found->x), moved(camera.centre.y, held->y - found->y)};
  if (viewport.box.camera == CameraKind::orbit) camera.centre_z = moved(camera.centre_z, held->z - found->z);
}

/// A tool keeps its size on the screen, so zooming in makes it finer.
double tool_radius(const Frame& frame, const Viewport& viewport) {
  return 0.035 * std::max(viewport.extent.x.width(), viewport.extent.y.width()) / frame.view.zoom;
}

void draw_with_pen(Frame& frame, const ToolUse& use) {
  if (!ImGui::IsItemActive() || !ImGui::IsMouseDown(ImGuiMouseButton_Left)) return;
  std::optional<Point>& pen = frame.ui.pen_at;
  if (!pen) {
    pen = use.at;
    frame.ui.pen_moved_at = ImGui::GetTime();
    frame.send(use);
  }
  const Rectangle path{{pen->x, use.at.x}, {pen->y, use.at.y}};
  const double dabs = std::hypot(path.x.width(), path.y.width()) / (use.radius / 2);
  if (dabs < 1) return;
  // A pause before the movement must not count as part of it.
  const double seconds =
      std::clamp(ImGui::GetTime() - std::exchange(frame.ui.pen_moved_at, ImGui::GetTime()), 1e-3, 0.2);
  const Point velocity{path.x.width() / seconds, path.y.width() / seconds};
  for (int dab = 1; dab <= dabs; ++dab) {
    pen = path.at({dab / dabs, dab / dabs});
    frame.send(ToolUse{use.tool, *pen, use.radius, velocity});
  }
}

bool was_clicked() {
  return ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
         ImGui::GetIO().MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] < 16;
}

void use_tool(Frame& frame, const Viewport& viewport, const Tool& tool, Point at) {
  constexpr double seconds_between_dabs = 0.05;
  const bool dabs = ImGui::IsItemActive() && ImGui::IsMouseDown(ImGuiMouseButton_Left) &&
                    ImGui::GetTime() >= frame.ui.brush_ready_at;
  if (tool.gesture == Tool::Gesture::drag) return;
  if (tool.name == "line") return drag_line(frame, viewport, at);
  const double radius = tool_radius(frame, viewport);
  if (tool.gesture == Tool::Gesture::pen) return draw_with_pen(frame, {tool.name, at, radius / 3});
  if (tool.name == "look" || (tool.gesture == Tool::Gesture::click ? !was_clicked() : !dabs)) return;
  if (tool.name == "probe") return place_probe(frame, viewport, at);
  frame.ui.brush_ready_at = ImGui::GetTime() + seconds_between_dabs;
  frame.send(ToolUse{tool.name, at, radius});
}

Point3 in_world(const Drawable& drawable, glm::dvec3 position) {
  return {drawable.extent.x.at(position.x), drawable.extent.y.at(position.y), drawable.z.at(position.z)};
}

/// Adds the cursor's line of sight to a drag over a mesh, and the point of the mesh that it meets.
void follow_in_space(Drag& drag, const Projection& seen, const Drawable& drawable, glm::dvec2 pixel,
                     const std::optional<Pick>& under_cursor) {
  const Point3 near = in_world(drawable, seen.unproject(pixel, 0));
  const Point3 along = in_world(drawable, seen.unproject(pixel, 1)) - near;
  drag.to_sight = {near, 1 / length(along) * along};
  if (drag.path.size() == 1) drag.from_sight = drag.to_sight;
  if (under_cursor) drag.path_on_mesh.push_back(in_world(drawable, under_cursor->position));
}

/// Returns whether the tool has hold of something.
bool drag_with(Frame& frame, const Viewport& viewport, const Tool& tool, const Drawable& drawable,
               const std::optional<Pick>& under_cursor) {
  const Projection seen = viewport.projection(frame.view);
  const glm::dvec2 pixel = viewport.pixel_at(ImGui::GetMousePos());
  const bool is_in_space = drawable.as<Mesh>() != nullptr && !drawable.z.empty();
  // A handle may float beside a mesh, so there the cursor need not be over anything.
  std::optional<glm::dvec3> position = is_in_space ? seen.pan_point_at(pixel) : std::nullopt;
  if (under_cursor && !is_in_space) position = under_cursor->position;
  std::optional<Point> at;
  if (position) at = viewport.extent.at({position->x, position->y});
  std::optional<Drag>& drag = frame.ui.drag;
  const bool is_click = was_clicked() && !drag;
  if (!is_click && (!ImGui::IsItemActive() || !ImGui::IsMouseDown(ImGuiMouseButton_Left))) return false;
  if ((is_click || ImGui::IsItemActivated()) && at) {
    // The camera frames a mesh by its box's diagonal, however narrow the box is along x.
    const double span = is_in_space
                            ? length(in_world(drawable, glm::dvec3(1)) - in_world(drawable, glm::dvec3(0)))
                            : viewport.extent.x.width();
    const double reach =
        12 * span / frame.view.zoom / std::min(viewport.area.width(), viewport.area.height());
    drag = {with_defaults(frame.scene().type->parameters, frame.scene().setup.parameters),
            frame.app_state.snapshot,
            drawable.info,
            *at,
            *at,
            reach,
            is_click,
            {*at},
            tool_radius(frame, viewport)};
  } else if (drag && at && *at != drag->to) {
    drag->to = drag->path.emplace_back(*at);
  } else {
    return drag.has_value();
  }
  if (is_in_space) follow_in_space(*drag, seen, drawable, pixel, under_cursor);
  Values values = tool.edit(*drag);
  if (values.empty()) drag.reset();
  if (std::ranges::any_of(values, [&](const auto& each) { return frame.value(each.first) != each.second; }))
    frame.send(command::Set{std::move(values)});
  return drag.has_value();
}

/// Has the simulation compute what `camera` would show, and leaves the camera as it was.
void reframe(Frame& frame, const Field& field, const Camera& before, const Camera& camera) {
  const OutputInfo& info = *field.info;
  const double zoom = frame.value(info.zoom_key).number();
  const Interval limits = frame.scene().declaration(info.zoom_key).limits;
  const double closer = std::clamp(zoom * camera.zoom / before.zoom, limits.low, limits.high);
  if (camera.zoom != before.zoom && closer == zoom) return;
  const auto moved = [&](Interval side, const Value& centre, double fraction) {
    const auto within = [&](double position, double at_zoom) {
      const double room = side.width() * (1 - 1 / at_zoom) / 2;
      return std::clamp(position, side.at(0.5) - room, side.at(0.5) + room);
    };
    return within(round_to(within(centre.number(), zoom) + fraction * side.width() / zoom,
                           side.width() / closer / 2000),
                  closer);
  };
  const Value::List centre = frame.value(info.centre_key).list();
  frame.send(command::Set{
      {{info.zoom_key, closer},
       {info.centre_key, Value::pair(moved(field.whole.x, centre[0], camera.centre.x - before.centre.x),
                                     moved(field.whole.y, centre[1], camera.centre.y - before.centre.y))}}});
}

}  // namespace

void handle_mouse(Frame& frame, const Viewport& viewport, const Drawable& drawable,
                  const std::optional<Pick>& under_cursor) {
  const ImGuiIO& io = ImGui::GetIO();
  const std::vector<Tool> tools = tools_of(frame.scene());
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) frame.ui.line_start = frame.ui.pen_at = std::nullopt;
  // The hold lasts through the frame that lets go, so that this is not taken for a click.
  if (ImGui::IsItemActivated() ||
      !(ImGui::IsMouseDown(ImGuiMouseButton_Left) || ImGui::IsMouseReleased(ImGuiMouseButton_Left)))
    frame.ui.drag.reset();
  const Tool* tool = io.KeyShift ? nullptr : &tools[frame.ui.tool];
  if (tool != nullptr && under_cursor)
    use_tool(frame, viewport, *tool,
             viewport.extent.at({under_cursor->position.x, under_cursor->position.y}));
  if (tool != nullptr && tool->edit && drag_with(frame, viewport, *tool, drawable, under_cursor)) return;
  if (viewport.has_panels()) return;

  const Camera& before = frame.view;
  Camera camera = before;
  // A brush has the left button, and the right one takes over its job.
  const bool brushing = tool != nullptr && tool->gesture != Tool::Gesture::click && !tool->edit;
  const auto dragged = [](ImGuiMouseButton button) {
    return ImGui::IsItemActive() && ImGui::IsMouseDragging(button, 4);
  };
  const bool main_drag = dragged(brushing ? ImGuiMouseButton_Right : ImGuiMouseButton_Left);
  if (main_drag && !viewport.is_flat() && !io.KeyShift) {
    constexpr double degrees_per_point = 0.3;
    // Not wrapped at a whole turn, or keyframes on either side would swing the long way round.
    camera.azimuth_degrees -= degrees_per_point * io.MouseDelta.x;
    const auto [lowest, highest] = elevation_limits(viewport.box.camera);
    camera.elevation_degrees = std::clamp(
        std::max(camera.elevation_degrees, lowest) + degrees_per_point * io.MouseDelta.y, lowest, highest);
  } else if (viewport.box.camera == CameraKind::orbit && under_cursor && !brushing &&
             ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
    const glm::dvec3 target = glm::clamp(under_cursor->position, 0.0, 1.0);
    camera.centre = {target.x, target.y};
    camera.centre_z = target.z;
  } else if (main_drag || dragged(ImGuiMouseButton_Right) || dragged(ImGuiMouseButton_Middle)) {
    pan(viewport, before, camera, io.MousePos - io.MouseDelta, io.MousePos);
  } else if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
    camera.zoom = std::clamp(camera.zoom * std::pow(1.2, io.MouseWheel), 0.25, 1000.0);
    pan(viewport, before, camera, io.MousePos, io.MousePos);
  }
  if (camera == before) return;
  if (!drawable.info->zoom_key.empty() && drawable.field != nullptr &&
      (camera.zoom != before.zoom || camera.centre != before.centre))
    return reframe(frame, *drawable.field, before, camera);
  Values changes{{"view.centre", Value::pair(camera.centre.x, camera.centre.y)},
                 {"view.zoom", camera.zoom},
                 {"view.azimuth", camera.azimuth_degrees},
                 {"view.elevation", camera.elevation_degrees}};
  if (camera.centre_z != before.centre_z) changes[camera_height_key] = camera.centre_z;
  frame.send(command::Set{std::move(changes)});
}

}  // namespace warpglass
