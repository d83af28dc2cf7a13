// Turns the changes between frames into keyframes, and keeps as few of those as it can.
#include "app/engine/session/take.h"

#include <algorithm>

#include "app/scene/experiment_settings.h"
#include "app/scene/timeline/schedule.h"

namespace warpglass {
namespace {

using namespace std::chrono_literals;

double in_seconds(std::chrono::microseconds time) { return static_cast<double>(time.count()) / 1e6; }

}  // namespace

Take::Take(const AppState& first)
    : scenes_opened_(first.scenes_opened), first_(first.scene), latest_(first_), run_(first.history->run) {
  first_.setup = latest_.setup = first.history->first;
  for (const char* key : {"seconds", "until", "at", "time"}) first_.render.erase(key);
  first_.varied.clear();
  const std::vector<RunEdit>& edits = first.history->edits;
  for (const RunEdit& edit : edits) add(edit, -Time(edits.size() - edits_taken_++));
  pin_position(first.snapshot->progress.position, 0ms, Easing::linear);
  const Timeline& shown = *first.scene.timeline;
  if (first.playhead && *first.playhead + 0.1 < shown.title_seconds) {
    std::tie(timeline_.title, timeline_.subtitle) = std::tie(shown.title, shown.subtitle);
    timeline_.title_seconds = shown.title_seconds - *first.playhead;
  }
}

bool Take::follow(const AppState& app_state, Seconds time) {
  if (app_state.scenes_opened != scenes_opened_) return false;
  const Time now = std::max<Time>(std::chrono::round<std::chrono::milliseconds>(time), last_frame_ + 1ms);
  follow_run(app_state, now);
  follow_view(app_state.scene, now);
  follow_captions(app_state, now);
  last_frame_ = now;
  return true;
}

/// Each edit gets a moment of its own, at the very position where the run had it. So on the same grid and
/// back end, a replay computes the same bits.
void Take::follow_run(const AppState& app_state, Time now) {
  const auto next_moment = [&] { return std::max(now, last_position_ + 1us); };
  const double position = app_state.snapshot->progress.position;
  const History& history = *app_state.history;
  if (std::exchange(run_, history.run) != history.run) {
    const Time time = next_moment();
    // A map is computed afresh for each frame, so a dragged slider can glide through it.
    change_setup(setup_changes(*first_.type, latest_.setup, history.first), time,
                 !first_.type->timing.is_resumable(history.first) && history.edits.empty());
    timeline_.resets.push_back(in_seconds(time));
    pin_position(history.edits.empty() ? position : history.edits.front().position, time, Easing::hold);
    edits_taken_ = 0;
  }
  for (; edits_taken_ < history.edits.size(); ++edits_taken_) add(history.edits[edits_taken_], next_moment());
  note_position(position, next_moment());
}

void Take::follow_view(const Scene& shown, Time now) {
  if (shown.view == latest_.view && shown.panes == latest_.panes && shown.colours == latest_.colours) return;
  if (shown.panes.size() != latest_.panes.size()) {
    note_value("view.panes", static_cast<int>(latest_.panes.size()), static_cast<int>(shown.panes.size()),
               now, false);
    // In a replay, a pane that comes back is as it was left.
    latest_.panes = scene_at(scene(), unlimited).panes;
  }
  for (const std::string& key : view_keys(shown)) {
    const std::optional<Value> before = latest_.get(key);
    const std::optional<Value> value = shown.get(key);
    if (before && value && value != before) note_value(key, *before, *value, now, true);
  }
  std::tie(latest_.view, latest_.panes, latest_.colours) = std::tie(shown.view, shown.panes, shown.colours);
}

/// While the user plays a timeline, its captions are kept for as long as they were in sight.
void Take::follow_captions(const AppState& app_state, Time now) {
  const auto before = std::exchange(captions_on_show_, {});
  for (const auto& [seconds, text] : app_state.scene.timeline->captions) {
    if (!app_state.playhead || !seconds.contains(*app_state.playhead)) continue;
    const std::size_t index = before.contains(text) ? before.at(text) : timeline_.captions.size();
    if (index == timeline_.captions.size()) timeline_.captions.push_back({{in_seconds(last_frame_)}, text});
    timeline_.captions[index].seconds.high = in_seconds(now);
    captions_on_show_[text] = index;
  }
}

void Take::add(const RunEdit& edit, Time time) {
  pin_position(edit.position, time, Easing::linear);
  change_setup(edit.changes, time, false);
  if (edit.use) timeline_.clicks.push_back({in_seconds(time), *edit.use});
}

void Take::change_setup(const Values& changes, Time time, bool glides) {
  for (const auto& [key, value] : changes) {
    note_value(key, latest_.get(key).value_or(value), value, time, glides);
    latest_.set(key, value);
  }
}

void Take::note_value(const std::string& key, const Value& before, const Value& value, Time time,
                      bool glides) {
  Track& track = timeline_.tracks[key];
  if (!glides || !can_ease(before, value)) {
    if (track.empty()) track.push_back({in_seconds(std::min(0us, time - 1us)), before});
    track.push_back({in_seconds(time), value, Easing::hold});
    return;
  }
  constexpr double pause_in_a_drag = 0.25;
  constexpr double closest_keyframes = 1.0 / 30;
  if (track.empty() || track.back().seconds < in_seconds(time) - pause_in_a_drag) {
    track.push_back({in_seconds(std::max<Time>(last_frame_, time - 100ms)), before, Easing::linear});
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
    // The tolerance is capped by the scene's own speed, or a jump would be smeared into the pause after it.
    const double tolerance = std::min(slope_to(last), latest_.speed()) * tolerance_seconds;
    const double leeway = tolerance / (last.seconds - anchor.seconds);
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
  Scene scene = first_;
  scene.timeline = std::make_shared<const Timeline>(timeline_);
  scene.render["seconds"] = std::min(in_seconds(std::max<Time>(last_position_, 1ms)), longest_video_seconds);
  return scene;
}

Scene Take::still_of(const AppState& app_state) {
  Scene scene = app_state.stated;
  for (const char* key : {"at", "time"}) scene.render.erase(key);
  if (app_state.playhead) {
    // An edit that has no keyframe yet is in the picture, so its key's track must give way.
    const Scene scripted = scene_at(scene, *app_state.playhead);
    for (const auto& [key, track] : app_state.stated.timeline->tracks) {
      if (scripted.get(key) != app_state.scene.get(key)) scene.set("timeline.tracks." + key, Value::List{});
    }
    scene.set("render.seconds", video_seconds(app_state.stated));
    scene.set("render.at", *app_state.playhead);
    return scene;
  }
  const Progress& progress = app_state.snapshot->progress;
  const bool timed = scene.is_timed();
  if (app_state.history->edits.empty() && (timed || progress.complete)) {
    if (timed) scene.set("render.time", progress.position);
    return scene;
  }
  // Only a timeline can hold what was done to the run. Its video plays on from the still.
  Take take(app_state);
  const double end = timed ? scene.type->whole_run(scene.setup).end_time : 1;
  take.pin_position(progress.position <= end ? end : progress.position + 10 * scene.speed(), 10s,
                    Easing::linear);
  scene = take.scene();
  scene.set("render.at", 0);
  return scene;
}

}  // namespace warpglass
