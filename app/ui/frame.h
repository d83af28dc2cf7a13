// Frame: what each panel is given while one frame is drawn, and what the panels remember between frames.
#pragma once

#include <imgui.h>

#include <deque>
#include <exception>

#include "app/ui/composer.h"
#include "app/ui/palette.h"
#include "app/ui/secondary_pictures.h"
#include "app/ui/theme.h"
#include "app/ui/thumbnails.h"

namespace warpglass {

/// A rectangle of the screen, in points.
struct Area {
  ImVec2 low;
  ImVec2 high;

  [[nodiscard]] float width() const { return high.x - low.x; }
  [[nodiscard]] float height() const { return high.y - low.y; }
  [[nodiscard]] ImVec2 size() const { return high - low; }
  [[nodiscard]] ImVec2 centre() const { return (low + high) / 2; }
  [[nodiscard]] bool contains(ImVec2 point) const {
    return point.x >= low.x && point.x <= high.x && point.y >= low.y && point.y <= high.y;
  }
  [[nodiscard]] Area inset(float x, float y) const { return {low + ImVec2(x, y), high - ImVec2(x, y)}; }

  // Each cuts a strip off this area and returns it. That way nothing can overlap.
  Area take_left(float width) { return {{std::exchange(low.x, low.x + width), low.y}, {low.x, high.y}}; }
  Area take_top(float height) { return {{low.x, std::exchange(low.y, low.y + height)}, {high.x, low.y}}; }
  Area take_right(float width) {
    return {{high.x - width, low.y}, {std::exchange(high.x, high.x - width), high.y}};
  }
  Area take_bottom(float height) {
    return {{low.x, high.y - height}, {high.x, std::exchange(high.y, high.y - height)}};
  }
};

/// One thing on the timeline.
struct TimelineItem {
  enum class Kind : std::uint8_t { none, title, caption, click, reset, keyframe };

  Kind kind = Kind::none;
  std::string track;
  std::size_t index = 0;
  bool operator==(const TimelineItem&) const = default;
};

/// How the selected item was picked up, and its times and the axis's length then.
struct TimelineDrag {
  enum class Handle : std::uint8_t { whole, start, end };

  Handle handle;
  Interval seconds;
  double axis_seconds;
};

struct EditorState;
struct LectureUi;
struct ProfilerState;

/// What the panels remember between frames, and no scene holds.
struct UiState {
  bool sidebar_open = true;
  bool help_open = false;
  bool audience_link_open = false;
  std::string manual_page;    ///< The file of the manual that is on show, or empty.
  std::string manual_anchor;  ///< The heading that it is to scroll to.
  std::string box_to_focus;   ///< A text box that takes the keyboard when it is next drawn.
  std::string zoomed_part;    ///< The one part of a slide that is drawn, or empty for them all.
  std::shared_ptr<ProfilerState> profiler;
  std::shared_ptr<LectureUi> lecture;
  std::shared_ptr<EditorState> editor;  ///< Null until a listing is first shown.
  std::string group;                    ///< The group that the scene picker shows.
  std::size_t selected_pane = 0;
  std::size_t tool = 0;
  double brush_ready_at = 0;
  std::optional<Point> line_start;
  std::optional<Point> pen_at;
  double pen_moved_at = 0;
  std::optional<Drag> drag;                   ///< While a tool has hold of something.
  std::map<std::string, std::string> drafts;  ///< Typed text, by the control's name.
  std::string typing_in;                      ///< The box that had the keyboard in the last frame.
  std::optional<double> typed_at;  ///< When that box last changed, if its text has not been tried since.
  std::string dragged_slider;
  double dragged_value =
      0;  ///< The value of a slider whose change is too costly to apply until it is let go.
  TimelineItem selected_item;
  std::optional<TimelineDrag> timeline_drag;
  std::string status;
  double status_written_at = -1;
  double idle_at = 0;  ///< When the runner last had nothing to set up.
  std::map<std::string, Rectangle> control_areas;
  std::exception_ptr drawing_failure;
  std::vector<DeviceInfo> devices;  ///< Filled while their list is open.
};

/// One frame under way: all that a panel may read, and the one way for it to ask for a change.
struct Frame {
  const AppState& app_state;
  const Screen& screen;
  ViewSettings view;
  const Palette& palette;
  const Fonts& fonts;
  UiState& ui;
  DisplayCache& textures;
  std::deque<Picture>& pictures;  ///< One for each pane.
  SecondaryPictures& secondary;
  Thumbnails& thumbnails;
  Requests requests;
  std::string typing_in;
  bool notice_is_shown = false;    ///< A panel has drawn the notice beside the control that it concerns.
  bool has_had_action = false;     ///< A key or a menu has asked for something.
  bool has_measured_pane = false;  ///< A pane has shown an output that is made for the camera.
  Area zoom_area;                  ///< What a zoomed part fills.

  /// Where to draw a part of the main area that would lie in `area`. Nothing while another part is zoomed.
  [[nodiscard]] std::optional<Area> place_part(const std::string& name, Area area) const {
    if (!ui.zoomed_part.empty() && ui.zoomed_part != name) return std::nullopt;
    if (!ui.zoomed_part.empty()) area = zoom_area;
    ui.control_areas["part " + name] = {{area.low.x, area.high.x}, {area.low.y, area.high.y}};
    return area;
  }

  [[nodiscard]] const Scene& scene() const { return app_state.scene; }
  [[nodiscard]] const Snapshot& snapshot() const { return *app_state.snapshot; }
  /// The key's value when the scene was opened; or its present one, if it had none then.
  [[nodiscard]] Value original(const std::string& key) const {
    return app_state.original.get(key).value_or(value(key));
  }
  [[nodiscard]] Value value(const std::string& key) const {
    if (app_state.notice && app_state.notice->refused_values.contains(key))
      return app_state.notice->refused_values.at(key);
    return scene().get(key).value_or(Value());
  }

  template <class Kind>
  void send(Kind command) {
    requests.commands.emplace_back(std::move(command));
  }
  void set(const std::string& key, const Value& new_value) { send(command::Set{{{key, new_value}}}); }

  /// Records where the last ImGui item lies.
  void mark(const std::string& name) const { mark(name, {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}); }
  /// Records where a part of the last ImGui item lies.
  void mark(const std::string& name, Area part) const {
    if (ImGui::IsItemVisible())
      ui.control_areas[name] = {{part.low.x, part.high.x}, {part.low.y, part.high.y}};
  }
};

}  // namespace warpglass
