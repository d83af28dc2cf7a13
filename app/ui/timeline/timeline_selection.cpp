// Finds, moves and deletes the item that is selected on the timeline, and names its tracks.
#include <algorithm>

#include "app/scene/timeline/timeline_keys.h"
#include "app/ui/timeline/timeline_panel.h"

namespace warpglass {
namespace {

using Kind = TimelineItem::Kind;

template <class Item, class Time>
void move_between_neighbours(std::vector<Item>& items, std::size_t index, double seconds, Time time) {
  constexpr double gap = 0.001;
  const Interval allowed{index > 0 ? std::invoke(time, items[index - 1]) + gap : -unlimited,
                         index + 1 < items.size() ? std::invoke(time, items[index + 1]) - gap : unlimited};
  if (!allowed.empty()) std::invoke(time, items[index]) = std::clamp(seconds, allowed.low, allowed.high);
}

void erase_at(auto& items, std::size_t index) {
  items.erase(items.begin() + static_cast<std::ptrdiff_t>(index));
}

}  // namespace

void edit_timeline(Frame& frame, const std::function<void(Timeline&)>& change) {
  Timeline timeline = *frame.scene().timeline;
  change(timeline);
  frame.send(command::Set{timeline_changes(*frame.scene().timeline, timeline)});
}

std::optional<Interval> selected_seconds(const Frame& frame) {
  const Timeline& timeline = *frame.scene().timeline;
  const auto& [kind, track, index] = frame.ui.selected_item;
  const auto instant = [](double seconds) { return Interval{seconds, seconds}; };
  if (kind == Kind::title && !timeline.title.empty()) return Interval{0, timeline.title_seconds};
  if (kind == Kind::caption && index < timeline.captions.size()) return timeline.captions[index].seconds;
  if (kind == Kind::click && index < timeline.clicks.size()) return instant(timeline.clicks[index].seconds);
  if (kind == Kind::reset && index < timeline.resets.size()) return instant(timeline.resets[index]);
  if (kind == Kind::keyframe && timeline.tracks.contains(track) && index < timeline.tracks.at(track).size())
    return instant(timeline.tracks.at(track)[index].seconds);
  return std::nullopt;
}

void move_selected(Frame& frame, Interval seconds) {
  if (!selected_seconds(frame)) return;
  const auto& [kind, track, index] = frame.ui.selected_item;
  edit_timeline(frame, [&](Timeline& timeline) {
    if (kind == Kind::title) timeline.title_seconds = seconds.high;
    if (kind == Kind::caption) timeline.captions[index].seconds = seconds;
    if (kind == Kind::click) move_between_neighbours(timeline.clicks, index, seconds.low, &Click::seconds);
    if (kind == Kind::reset) move_between_neighbours(timeline.resets, index, seconds.low, std::identity());
    if (kind == Kind::keyframe)
      move_between_neighbours(timeline.tracks.at(track), index, seconds.low, &Keyframe::seconds);
  });
}

void delete_selected(Frame& frame) {
  if (!frame.app_state.editing_timeline || !selected_seconds(frame)) return;
  const auto [kind, track, index] = std::exchange(frame.ui.selected_item, {});
  edit_timeline(frame, [&](Timeline& timeline) {
    if (kind == Kind::title) timeline.title = timeline.subtitle = "";
    if (kind == Kind::caption) erase_at(timeline.captions, index);
    if (kind == Kind::click) erase_at(timeline.clicks, index);
    if (kind == Kind::reset) erase_at(timeline.resets, index);
    if (kind == Kind::keyframe) erase_at(timeline.tracks.at(track), index);
  });
}

std::string track_label(const Scene& scene, const std::string& key) {
  const std::string label = track_parameter(scene, key).label;
  const auto owner_in = [&](std::string_view prefix) {
    return key.starts_with(prefix) ? key.substr(prefix.size(), key.rfind('.') - prefix.size()) : "";
  };
  if (const std::string field = owner_in("view.fields."); !field.empty()) return label + ", " + field;
  const std::string pane = owner_in("view.panes.");
  return pane.empty() || pane == "1" ? label : label + ", pane " + pane;
}

}  // namespace warpglass
