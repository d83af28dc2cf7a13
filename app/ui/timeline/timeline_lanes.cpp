// The timeline's ruler and playhead, and the lanes in which captions, clicks and keyframes are dragged.
#include <algorithm>
#include <cmath>

#include "app/scene/timeline/schedule.h"
#include "app/ui/timeline/timeline_panel.h"
#include "app/ui/widgets/numbers.h"
#include "app/ui/widgets/widgets.h"
#include "compute/base/format.h"

namespace warpglass {
namespace {

using Kind = TimelineItem::Kind;
using Handle = TimelineDrag::Handle;

constexpr float ruler_height = 20;
constexpr float lane_height = 19;
constexpr float label_width = 150;
constexpr float grab_radius = 6;

struct LaneMark {
  TimelineItem item;
  Interval seconds;
  std::string text;
};

struct Lane {
  std::string name;
  std::string track;  ///< The key of the lane's track; empty for the lanes of text and of events.
  std::vector<LaneMark> marks;
};

std::vector<Lane> lanes_of(const Timeline& timeline) {
  Lane texts{"Words"};
  if (!timeline.title.empty())
    texts.marks.push_back({{Kind::title}, {0, timeline.title_seconds}, timeline.title});
  for (std::size_t i = 0; i < timeline.captions.size(); ++i)
    texts.marks.push_back({{Kind::caption, "", i}, timeline.captions[i].seconds, timeline.captions[i].text});
  const auto add = [](Lane& lane, Kind kind, std::size_t index, double seconds) {
    if (seconds >= 0) lane.marks.push_back({{kind, lane.track, index}, {seconds, seconds}});
  };
  Lane events{"Clicks and resets"};
  for (std::size_t i = 0; i < timeline.resets.size(); ++i) add(events, Kind::reset, i, timeline.resets[i]);
  for (std::size_t i = 0; i < timeline.clicks.size(); ++i)
    add(events, Kind::click, i, timeline.clicks[i].seconds);
  std::vector<Lane> lanes;
  if (!texts.marks.empty()) lanes.push_back(std::move(texts));
  if (!events.marks.empty()) lanes.push_back(std::move(events));
  for (const auto& [key, track] : timeline.tracks) {
    Lane& lane = lanes.emplace_back(key, key);
    for (std::size_t i = 0; i < track.size(); ++i) add(lane, Kind::keyframe, i, track[i].seconds);
  }
  return lanes;
}

/// Maps the video's seconds to x on the screen.
struct TimeAxis {
  Interval points;  ///< The x of the axis's two ends.
  double seconds;

  [[nodiscard]] float x_of(double time) const { return static_cast<float>(points.at(time / seconds)); }
  [[nodiscard]] double under_cursor() const { return seconds * points.fraction_of(ImGui::GetMousePos().x); }
  /// Rounds a time to whole seconds, or to a finer power of ten so that the steps are at most ten points
  /// apart.
  [[nodiscard]] double snapped(double time) const {
    const double per_second =
        std::max(std::pow(10, std::ceil(std::log10(points.width() / seconds / 10))), 1.0);
    return std::clamp(std::round(time * per_second) / per_second, 0.0, seconds);
  }
};

void draw_ruler(Frame& frame, Area area, const TimeAxis& axis) {
  invisible_button(frame, "playhead", area);
  if (ImGui::IsItemActive()) frame.send(command::Seek{axis.snapped(axis.under_cursor())});
  tooltip("Drag to preview");
  float free_from = area.low.x;
  for (const Tick& tick : ticks_for({0, axis.seconds}, axis.points.width() / 60)) {
    const float x = axis.x_of(tick.value);
    ImGui::GetWindowDrawList()->AddRectFilled({x, area.high.y - 9}, {x + 1, area.high.y},
                                              frame.palette.muted_text);
    const std::string text = tick.text + " s";
    if (x >= free_from && x + 5 + ImGui::CalcTextSize(text.c_str()).x < area.high.x)
      free_from = put_text({x + 5, area.centre().y}, {0, 0.5F}, frame.palette.muted_text, text).high.x;
  }
}

void draw_mark(const Frame& frame, const LaneMark& mark, Area box, bool chosen) {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const ImU32 colour = chosen ? frame.palette.accent : frame.palette.text;
  if (!mark.seconds.empty()) {
    draw.AddRectFilled(box.low, box.high, chosen ? frame.palette.accent : frame.palette.control_hovered, 4);
    fit_text(box.inset(6, 0), chosen ? frame.palette.on_accent : frame.palette.text,
             mark.text.substr(0, mark.text.find('\n')));
  } else if (mark.item.kind == Kind::reset) {
    draw.AddRectFilled(box.inset(grab_radius - 1.5F, 0).low, box.inset(grab_radius - 1.5F, 0).high, colour);
  } else {
    draw.AddNgonFilled(box.centre(), mark.item.kind == Kind::click ? 4 : 5.5F, colour,
                       mark.item.kind == Kind::click ? 12 : 4);
  }
}

void begin_drag(Frame& frame, const LaneMark& mark, const TimeAxis& axis) {
  const float x = ImGui::GetMousePos().x;
  Handle handle = Handle::whole;
  if (!mark.seconds.empty() && x < axis.x_of(mark.seconds.low) + grab_radius) handle = Handle::start;
  if (mark.item.kind == Kind::title ||
      (!mark.seconds.empty() && x > axis.x_of(mark.seconds.high) - grab_radius))
    handle = Handle::end;
  frame.ui.selected_item = mark.item;
  frame.ui.timeline_drag = {handle, mark.seconds, axis.seconds};
  // The preview goes to the item's middle, where a caption has fully faded in.
  frame.send(command::Seek{mark.seconds.at(0.5)});
}

void continue_drag(Frame& frame, const TimelineDrag& held, const TimeAxis& axis) {
  constexpr double min_seconds = 0.1;
  const double shift =
      axis.seconds * ImGui::GetMouseDragDelta(ImGuiMouseButton_Left, 0).x / axis.points.width();
  Interval seconds = held.seconds;
  if (held.handle == Handle::start) {
    seconds.low = std::min(axis.snapped(seconds.low + shift), seconds.high - min_seconds);
  } else if (held.handle == Handle::end) {
    seconds.high = std::max(axis.snapped(seconds.high + shift), seconds.low + min_seconds);
  } else {
    seconds.low = axis.snapped(std::min(seconds.low + shift, axis.seconds - held.seconds.width()));
    seconds.high = std::round(1000 * (seconds.low + held.seconds.width())) / 1000;
  }
  move_selected(frame, seconds);
}

void draw_lane(Frame& frame, Area row, const Lane& lane, const TimeAxis& axis) {
  Area label = row.take_left(label_width);
  if (!lane.track.empty() && icon_button(frame, "remove " + lane.name, Icon::close, label.take_right(18),
                                         Emphasis::quiet, "Remove all of these keyframes")) {
    edit_timeline(frame, [&](Timeline& timeline) { timeline.tracks.erase(lane.track); });
  }
  fit_text(label, frame.palette.muted_text,
           lane.track.empty() ? lane.name : track_label(frame.scene(), lane.track));
  const float y = row.centre().y;
  ImGui::GetWindowDrawList()->AddRectFilled({axis.x_of(0), y}, {axis.x_of(axis.seconds), y + 1},
                                            frame.palette.line);
  invisible_button(frame, "lane " + lane.name, row);

  const LaneMark* hovered = nullptr;
  const auto distance = [&](const LaneMark& mark) {
    return std::abs(mark.seconds.at(0.5) - axis.under_cursor());
  };
  float last_x = -FLT_MAX;
  for (const LaneMark& mark : lane.marks) {
    const float margin = mark.seconds.empty() ? grab_radius : -0.5F;
    const Area box{{axis.x_of(std::max(mark.seconds.low, 0.0)) - margin, row.low.y + 1},
                   {axis.x_of(mark.seconds.high) + margin, row.high.y - 1}};
    if (box.contains(ImGui::GetMousePos()) && (hovered == nullptr || distance(mark) < distance(*hovered)))
      hovered = &mark;
    const bool chosen = mark.item == frame.ui.selected_item;
    // A recorded take has many more keyframes than can be told apart, so those that overlap are skipped.
    if (!chosen && mark.seconds.empty() && std::abs(box.low.x - last_x) < 3) continue;
    last_x = box.low.x;
    draw_mark(frame, mark, box, chosen);
    frame.mark(formatted("{} {}", lane.name, &mark - lane.marks.data() + 1), box);
  }
  if (ImGui::IsItemActivated()) frame.ui.selected_item = {};
  if (ImGui::IsItemActivated() && hovered != nullptr) begin_drag(frame, *hovered, axis);
  if (!ImGui::IsItemActive()) return;
  if (!frame.ui.timeline_drag) {
    frame.send(command::Seek{axis.snapped(axis.under_cursor())});
  } else if (ImGui::IsMouseDragging(ImGuiMouseButton_Left, 3)) {
    continue_drag(frame, *frame.ui.timeline_drag, axis);
  }
}

}  // namespace

float timeline_lanes_height(const Frame& frame) {
  const Timeline& timeline = *frame.scene().timeline;
  const bool has_events = !timeline.clicks.empty() || !timeline.resets.empty();
  const std::size_t lanes = timeline.tracks.size() + (has_events ? 2 : 1);
  return ruler_height + 4 + lane_height * static_cast<float>(std::max<std::size_t>(lanes, 3));
}

void draw_timeline_lanes(Frame& frame, Area area) {
  const UseFont font(frame.fonts.text, text_size::small);
  std::optional<TimelineDrag>& held = frame.ui.timeline_drag;
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) held.reset();
  // Dragging the last keyframe may change the video's length, and the axis must not slide under the cursor.
  const double length = video_seconds(frame.scene());
  const TimeAxis axis{{area.low.x + label_width + 12, area.high.x - 18},
                      held ? held->axis_seconds : std::max(length, frame.scene().timeline->end_seconds())};
  const Area whole = area;
  Area ruler = area.take_top(ruler_height);
  ruler.take_left(label_width);
  draw_ruler(frame, ruler, axis);

  const std::vector<Lane> lanes = lanes_of(*frame.scene().timeline);
  if (lanes.empty()) {
    fit_text({{axis.x_of(0) + 6, area.low.y}, area.high}, frame.palette.muted_text,
             "Drag the playhead, move the camera or a slider, and add a keyframe.");
  }
  ImGui::SetCursorScreenPos(area.low + ImVec2(0, 2));
  ImGui::BeginChild("lanes", area.size() - ImVec2(0, 2));
  for (const Lane& lane : lanes) {
    const Area row = take_row(lane_height);
    draw_lane(frame, row, lane, axis);
    ImGui::SetCursorScreenPos({row.low.x, row.high.y});
  }
  ImGui::Dummy({0, 0});
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.PushClipRect(whole.low, whole.high);
  if (length < axis.seconds)
    draw.AddRectFilled({axis.x_of(length), whole.low.y}, whole.high, faded(frame.palette.panel, 0.6F));
  const float x = axis.x_of(frame.app_state.playhead.value_or(0));
  draw.AddRectFilled({x - 0.5F, whole.low.y}, {x + 1, whole.high.y}, frame.palette.accent);
  draw.AddTriangleFilled({x - 5, whole.low.y}, {x + 5.5F, whole.low.y}, {x + 0.25F, whole.low.y + 7},
                         frame.palette.accent);
  draw.PopClipRect();
  ImGui::EndChild();
}

}  // namespace warpglass
