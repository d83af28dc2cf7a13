// Works out from a timeline's tracks where the run is at each moment, and when it starts again.
#include "app/scene/timeline/schedule.h"

#include <algorithm>
#include <cmath>

#include "compute/base/format.h"

namespace warpglass {
namespace {

constexpr double changes_per_second = 120;

bool is_computed(const std::string& key) { return !key.starts_with("view."); }

bool restarts(const Scene& scene, const std::string& key) {
  return is_computed(key) && key != position_track && scene.declaration(key).effect != Effect::live;
}

bool has_restarting_track(const Scene& scene) {
  return std::ranges::any_of(scene.timeline->tracks,
                             [&](const auto& track) { return restarts(scene, track.first); });
}

double run_length(const Scene& scene) {
  if (!scene.is_timed()) return 1;
  return scene.render.contains("until") ? scene.render_settings().until
                                        : scene.type->whole_run(scene.setup).end_time;
}

}  // namespace

double video_seconds(const Scene& scene) {
  if (scene.render.contains("seconds")) return scene.render_settings().seconds;
  const double scripted = scene.timeline->end_seconds();
  const bool sets_own_pace =
      scene.timeline->tracks.contains(position_track) || (!scene.is_timed() && has_restarting_track(scene));
  const double watched = sets_own_pace ? 0 : std::round(10 * run_length(scene) / scene.speed()) / 10;
  const double seconds = std::min(std::max(scripted, watched), longest_video_seconds);
  return seconds > 0 ? seconds : 1;
}

std::int64_t frame_count(const Scene& scene) {
  return std::max<std::int64_t>(std::llround(video_seconds(scene) * scene.render_settings().fps), 1);
}

Scene scene_at(const Scene& scene, double seconds) {
  Scene shown = scene;
  for (const auto& [key, track] : scene.timeline->tracks) {
    if (key == position_track || !shown.get(key)) continue;  // A pane may be gone.
    shown.set(key, value_at(track, seconds, shown.declaration(key)), "the timeline");
  }
  return shown;
}

Schedule::Schedule(const Scene& scene)
    : scene_(scene),
      recomputes_(has_restarting_track(scene)),
      frames_(static_cast<double>(frame_count(scene))),
      fps_(scene.render_settings().fps),
      run_length_(run_length(scene)),
      end_time_(scene.is_timed() ? run_length_ : unlimited) {
  Timeline computed{.clicks = scene.timeline->clicks, .resets = scene.timeline->resets};
  for (const auto& [key, track] : scene.timeline->tracks) {
    // The camera is neither live nor a cause to restart: each frame simply takes it as it is then.
    if (is_computed(key) || (scene.type->uses_viewpoint && is_camera_key(key))) computed.tracks[key] = track;
    if (is_computed(key) && key != position_track && !restarts(scene, key)) live_keys_.push_back(key);
    const auto goes_past_end = [&](const Keyframe& each) { return each.value.number() > run_length_; };
    if (key == position_track && !scene.render.contains("until") && std::ranges::any_of(track, goes_past_end))
      end_time_ = unlimited;
  }
  scene_.timeline = std::make_shared<const Timeline>(std::move(computed));
}

Setup Schedule::setup_at(double seconds, double live_seconds) const {
  Scene scene = scene_at(scene_, seconds);
  for (const std::string& key : live_keys_)
    scene.set(key, value_at(scene_.timeline->tracks.at(key), live_seconds, scene_.declaration(key)));
  return scene.setup;
}

double Schedule::last_reset(double seconds) const {
  const std::vector<double>& resets = scene_.timeline->resets;
  const auto next = std::ranges::upper_bound(resets, seconds);
  return next == resets.begin() ? -unlimited : *std::prev(next);
}

double Schedule::position_at(double seconds) const {
  const auto track = scene_.timeline->tracks.find(position_track);
  if (track != scene_.timeline->tracks.end())
    return std::min(value_at(track->second, seconds, {}).number(), end_time_);
  if (!scene_.is_timed() && recomputes_) return 1;
  // The last frame shows the end. The first shows the initial state, or the first part of a map's work.
  // The margin keeps rounding from leaving the last frame a hair short.
  const double frame = (seconds - std::max(last_reset(seconds), 0.0)) * fps_;
  const double fraction = scene_.is_timed() && frames_ > 1 ? frame / (frames_ - 1) : (frame + 1) / frames_;
  return fraction > 1 - 1e-12 ? run_length_ : std::max(fraction, 0.0) * run_length_;
}

double Schedule::started_at(double seconds) const {
  double start = last_reset(seconds);
  const auto found = scene_.timeline->tracks.find(position_track);
  if (found == scene_.timeline->tracks.end()) return start;
  const Track& track = found->second;
  for (std::size_t i = 1; i < track.size() && track[i - 1].seconds < seconds; ++i) {
    const bool waits = track[i].easing == Easing::hold && seconds < track[i].seconds;
    if (track[i].value.number() < track[i - 1].value.number() && !waits)
      start = std::max(start, std::min(track[i].seconds, seconds));
  }
  return start;
}

double Schedule::next_change_after(double seconds) const {
  const std::vector<Click>& clicks = scene_.timeline->clicks;
  const auto click = std::ranges::upper_bound(clicks, seconds, {}, &Click::seconds);
  double change = click != clicks.end() ? click->seconds : unlimited;
  for (const std::string& key : live_keys_) {
    const Track& track = scene_.timeline->tracks.at(key);
    const auto next = std::ranges::upper_bound(track, seconds, {}, &Keyframe::seconds);
    if (next == track.end()) continue;
    change = std::min(change, next->seconds);
    if (next == track.begin() || next->easing == Easing::hold || next->value == std::prev(next)->value)
      continue;
    const double tick = std::round(seconds * changes_per_second);
    change = std::min(change, (tick / changes_per_second > seconds ? tick : tick + 1) / changes_per_second);
  }
  return change;
}

std::span<const Click> Schedule::clicks_at(double seconds) const {
  return std::ranges::equal_range(scene_.timeline->clicks, seconds, {}, &Click::seconds);
}

std::string Schedule::explain(const InputError& error, double seconds) const {
  const std::string cause = scene_at(scene_, seconds).explain(error);
  return scene_.timeline->tracks.empty() ? cause : formatted("at {:.2f} s of the video: {}", seconds, cause);
}

bool Schedule::operator==(const Schedule& other) const {
  return scene_.type == other.scene_.type && scene_.setup == other.scene_.setup &&
         *scene_.timeline == *other.scene_.timeline && frames_ == other.frames_ && fps_ == other.fps_ &&
         run_length_ == other.run_length_ && end_time_ == other.end_time_;
}

}  // namespace warpglass
