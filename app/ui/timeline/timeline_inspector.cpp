// The timeline panel's bottom row, which edits the times, text or value of the selected item.
#include "app/scene/toml/scene_file.h"
#include "app/ui/timeline/timeline_panel.h"
#include "app/ui/widgets/widgets.h"
#include "compute/base/format.h"

namespace warpglass {
namespace {

using Kind = TimelineItem::Kind;

void draw_label(const Frame& frame, Area& row, const std::string& text) {
  row.low.x = fit_text(row, frame.palette.muted_text, text).high.x + 6;
}

std::optional<std::string> item_box(Frame& frame, Area& row, const std::string& name, float width,
                                    const std::string& shown) {
  const Area area = row.take_left(std::max(width, 30.0F));
  row.take_left(10);
  return text_box(frame, "item " + name, area, shown);
}

std::optional<double> seconds_box(Frame& frame, Area& row, const std::string& name, double seconds) {
  draw_label(frame, row, name);
  const auto typed = item_box(frame, row, name, 58, formatted("{:.7g}", seconds));
  if (!typed) return std::nullopt;
  try {
    return Parameter{}.checked(parse_value(*typed)).number();
  } catch (const InputError& error) {
    frame.send(Notice{.text = formatted("The time: {}", error.what())});
    return std::nullopt;
  }
}

void inspect_title(Frame& frame, Area row) {
  const Timeline& timeline = *frame.scene().timeline;
  draw_label(frame, row, "Title");
  if (const auto typed = item_box(frame, row, "text", 0.4F * row.width(), timeline.title))
    frame.set("timeline.title", *typed);
  draw_label(frame, row, "Subtitle");
  if (const auto typed = item_box(frame, row, "subtitle", row.width() - 10, timeline.subtitle))
    frame.set("timeline.subtitle", *typed);
}

void inspect_caption(Frame& frame, Area row, std::size_t index) {
  const auto typed =
      item_box(frame, row, "text", row.width() - 10, frame.scene().timeline->captions[index].text);
  if (typed) edit_timeline(frame, [&](Timeline& timeline) { timeline.captions[index].text = *typed; });
}

void inspect_keyframe(Frame& frame, Area row, const std::string& key, std::size_t index) {
  const Keyframe& keyframe = frame.scene().timeline->tracks.at(key)[index];
  const char* easing = easing_names.at(static_cast<std::size_t>(keyframe.easing));
  if (begin_dropdown(frame, "easing", row.take_right(94).inset(4, 0), easing,
                     "How the value travels here from the keyframe before. With hold, it jumps.")) {
    for (std::size_t i = 0; i < easing_names.size(); ++i) {
      const std::string name = easing_names.at(i);
      if (!option(frame, "easing=" + name, name, name == easing)) continue;
      edit_timeline(
          frame, [&](Timeline& timeline) { timeline.tracks.at(key)[index].easing = static_cast<Easing>(i); });
    }
    ImGui::EndPopup();
  }
  draw_label(frame, row, track_label(frame.scene(), key));
  const Value& value = keyframe.value;
  const auto typed = item_box(frame, row, "value", row.width() - 6,
                              value.is_number() ? formatted("{:.7g}", value.number()) : value.typed());
  if (typed)
    edit_timeline(frame,
                  [&](Timeline& timeline) { timeline.tracks.at(key)[index].value = parse_value(*typed); });
}

}  // namespace

void draw_timeline_inspector(Frame& frame, Area row) {
  const std::optional<Interval> seconds = selected_seconds(frame);
  if (!seconds) {
    fit_text(row, frame.palette.muted_text, "Click a keyframe or a caption to change it.");
    return;
  }
  const auto [kind, track, index] = frame.ui.selected_item;
  const bool deletes =
      text_button(frame, "delete item", "Delete", row.take_right(62), false, "Delete it  (Del)");
  if (kind != Kind::title) {
    if (const auto start = seconds_box(frame, row, seconds->empty() ? "At" : "From", seconds->low))
      move_selected(frame, {*start, *start < seconds->high ? seconds->high : *start + seconds->width()});
  }
  if (!seconds->empty()) {
    if (const auto end = seconds_box(frame, row, "Until", seconds->high))
      move_selected(frame, {seconds->low, *end});
  }
  if (kind == Kind::title) inspect_title(frame, row);
  if (kind == Kind::caption) inspect_caption(frame, row, index);
  if (kind == Kind::keyframe) inspect_keyframe(frame, row, track, index);
  if (kind == Kind::reset) draw_label(frame, row, "The run starts again.");
  if (kind == Kind::click) {
    const ToolUse& use = frame.scene().timeline->clicks[index].use;
    draw_label(frame, row, formatted("{} at x = {:.5g}, y = {:.5g}", use.tool, use.at.x, use.at.y));
  }
  if (deletes) delete_selected(frame);
}

}  // namespace warpglass
