#include "app/engine/take.h"

#include <algorithm>

#include "app/scene/schedule.h"

namespace warpglass {
namespace {

using namespace std::chrono_literals;

double in_seconds(std::chrono::milliseconds time) { return static_cast<double>(time.count()) / 1000; }

std::vector<std::string> view_keys(const Scene& scene) {
  std::vector<std::string> keys;
  for (const Parameter& each : view_parameters().parameters()) keys.push_back("view." + each.name);
  for (std::size_t pane = 0; pane < scene.panes.size(); ++pane) {
    for (const Parameter& each : pane_parameters().parameters()) keys.push_back(pane_key(pane, each.name));
  }
  for (const auto& [field, colours] : scene.colours) {
    for (const Parameter& each : colour_parameters().parameters())
      keys.push_back(colour_key(field, each.name));
  }
  return keys;
}

}  // namespace

Take::Take(const Exhibit& first)
    : showing_(first.showing),
      previews_(first.editing_timeline),
      first_(first.stated),
      latest_(first_),
      history_(first.history) {
  if (previews_) return;
  first_.setup = latest_.setup = history_->first;
  for (const char* key : {"seconds", "until", "at"}) first_.render.erase(key);
  for (const Act& act : history_->acts) add(act, -Time(history_->acts.size() - acts_taken_++));
  pin_position(first.snapshot->progress.position, 0ms, Easing::linear);
}

bool Take::follow(const Exhibit& exhibit, Seconds time) {
  if (exhibit.showing != showing_) return false;
  if (previews_) {
    first_ = exhibit.stated;
    return true;
  }
  const Time now = std::max(std::chrono::round<Time>(time), last_frame_ + 1ms);
  follow_run(exhibit, now);
  follow_view(exhibit.scene, now);
  last_frame_ = now;
  return true;
}

/// Each act gets a moment of its own, at the very position where the run had it. So on the same grid and
/// back end, a replay computes the same bits.
void Take::follow_run(const Exhibit& exhibit, Time now) {
  const auto next_moment = [&] { return std::max(now, last_position_ + 1ms); };
  const double position = exhibit.snapshot->progress.position;
  if (std::exchange(history_, exhibit.history) != exhibit.history) {
    const Time time = next_moment();
    // A map is computed afresh for each frame, so a dragged slider can glide through it.
    for (const auto& [key, value] : setup_changes(*first_.type, latest_.setup, history_->first))
      note_value(key, value, time, first_.type->timing == Timing::share_of_work);
    timeline_.resets.push_back(in_seconds(time));
    pin_position(history_->acts.empty() ? position : history_->acts.front().position, time, Easing::hold);
    acts_taken_ = 0;
  }
  for (; acts_taken_ < history_->acts.size(); ++acts_taken_) add(history_->acts[acts_taken_], next_moment());
  if (now > last_position_) note_position(position, now);
}

void Take::follow_view(const Scene& shown, Time now) {
  if (shown.view == latest_.view && shown.panes == latest_.panes && shown.colours == latest_.colours) return;
  if (shown.panes.size() != latest_.panes.size()) {
    note_value("view.panes", static_cast<int>(shown.panes.size()), now, false);
    // In a replay, a pane that comes back is as it was left.
    latest_.panes = scene_at(scene(), unlimited).panes;
  }
  for (const std::string& key : view_keys(shown)) {
    const std::optional<Value> value = shown.get(key);
    if (value && value != latest_.get(key)) note_value(key, *value, now, true);
  }
  // The same values may be spelt otherwise, given in one and left to the default in the other.
  std::tie(latest_.view, latest_.panes, latest_.colours) = std::tie(shown.view, shown.panes, shown.colours);
}

void Take::add(const Act& act, Time time) {
  pin_position(act.position, time, Easing::linear);
  for (const auto& [key, value] : act.changes) note_value(key, value, time, false);
  if (act.use) timeline_.clicks.push_back({in_seconds(time), *act.use});
}

void Take::note_value(const std::string& key, const Value& value, Time time, bool glides) {
  const Value before = latest_.get(key).value_or(value);
  latest_.set(key, value);
  Track& track = timeline_.tracks[key];
  if (!glides || !can_ease(before, value)) {
    if (track.empty()) track.push_back({in_seconds(std::min(0ms, time - 1ms)), before});
    track.push_back({in_seconds(time), value, Easing::hold});
    return;
  }
  constexpr double pause_in_a_drag = 0.25;
  constexpr double closest_keyframes = 1.0 / 30;
  if (track.empty() || track.back().seconds < in_seconds(time) - pause_in_a_drag) {
    track.push_back({in_seconds(std::max(last_frame_, time - 100ms)), before, Easing::linear});
  } else if (track.back().easing == Easing::linear &&
             track.back().seconds < track[track.size() - 2].seconds + closest_keyframes) {
    track.pop_back();
  }
  track.push_back({in_seconds(time), value, Easing::linear});
}

/// Keeps only the positions at which the pace changes, so a steady run costs two keyframes however long.
void Take::note_position(double position, Time time) {
  constexpr double tolerance_seconds = 0.1;
  Track& track = timeline_.tracks.at(position_track);
  const Keyframe last = track.back();
  const Keyframe next{in_seconds(time), std::max(position, last.value.number()), Easing::linear};
  Interval slopes{-unlimited, unlimited};
  if (slopes_) {
    const Keyframe& anchor = track[track.size() - 2];
    const auto slope_to = [&](const Keyframe& to) {
      return (to.value.number() - anchor.value.number()) / (to.seconds - anchor.seconds);
    };
    const double leeway = slope_to(last) * tolerance_seconds / (last.seconds - anchor.seconds);
    const Interval narrowed{std::max(slopes_->low, slope_to(last) - leeway),
                            std::min(slopes_->high, slope_to(last) + leeway)};
    if (narrowed.contains(slope_to(next))) {
      track.pop_back();
      slopes = narrowed;
    }
  }
  track.push_back(next);
  slopes_ = slopes;
  last_position_ = time;
}

void Take::pin_position(double position, Time time, Easing easing) {
  Track& track = timeline_.tracks[position_track];
  if (easing == Easing::linear && !track.empty()) position = std::max(position, track.back().value.number());
  track.push_back({in_seconds(time), position, easing});
  slopes_.reset();
  last_position_ = time;
}

Scene Take::scene() const {
  if (previews_) return first_;
  Scene scene = first_;
  scene.timeline = std::make_shared<const Timeline>(timeline_);
  scene.render["seconds"] = std::min(in_seconds(std::max(last_position_, 1ms)), longest_video_seconds);
  return scene;
}

Scene Take::still_of(const Exhibit& exhibit) {
  Scene scene = exhibit.stated;
  scene.render.erase("at");
  const Progress& progress = exhibit.snapshot->progress;
  const bool timed = scene.type->timing == Timing::simulation_time;
  if (exhibit.editing_timeline) {
    scene.set("render.at", exhibit.playhead.value_or(0));
  } else if (!exhibit.history->acts.empty() || (!timed && !progress.complete)) {
    scene = Take(exhibit).scene();
    scene.set("render.at", 0);
  } else if (timed) {
    scene.set("render.until", progress.position);
  }
  return scene;
}

}  // namespace warpglass
