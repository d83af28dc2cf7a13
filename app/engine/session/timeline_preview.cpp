// Moves the playhead, turns edits into keyframes, and decides when to ask the runner for another moment.
#include "app/engine/session/timeline_preview.h"

#include <algorithm>
#include <cmath>

namespace warpglass {
namespace {

double last_frame_seconds(const Scene& scene) {
  return static_cast<double>(frame_count(scene) - 1) / scene.render_settings().fps;
}

}  // namespace

std::optional<TimelinePreview> TimelinePreview::on_opening(const Scene& scene) {
  if (scene.render.contains("at"))
    return TimelinePreview(std::min(scene.render_settings().at_seconds, video_seconds(scene)), false);
  return scene.timeline->end_seconds() > 0 ? std::optional(TimelinePreview(0, true)) : std::nullopt;
}

double TimelinePreview::moment_of(const Scene& scene, double position) {
  const Schedule schedule(scene);
  const double last = last_frame_seconds(scene);
  for (int tenths = 0; tenths < 10 * last; ++tenths) {
    if (schedule.position_at(tenths / 10.0) >= position) return tenths / 10.0;
  }
  return last;
}

void TimelinePreview::seek(const Scene& scene, double seconds) {
  playing_ = false;
  seconds = std::clamp(seconds, 0.0, video_seconds(scene));
  if (std::exchange(seconds_, seconds) != seconds) edits_.clear();
}

void TimelinePreview::play_or_pause(const Scene& scene) {
  playing_ = !playing_;
  if (playing_ && seconds_ >= last_frame_seconds(scene)) seconds_ = 0;
  // Keyframes that are added here then have a time that can be read, and found again.
  if (!playing_) seconds_ = std::ceil(100 * seconds_) / 100;
  edits_.clear();
}

void TimelinePreview::tick(const Scene& scene, Seconds elapsed) {
  if (!playing_ || !request_) return;
  constexpr double longest_lag_seconds = 0.15;
  const double end = video_seconds(scene);
  if (seconds_ >= end && arrived_) {
    playing_ = scene.view_settings().at_end == AtEnd::repeat;
    if (playing_) seconds_ = 0;
    return;
  }
  seconds_ = std::min({seconds_ + elapsed.count(), request_->seconds + longest_lag_seconds, end});
}

void TimelinePreview::restart_at(double seconds) {
  seconds_ = seconds;
  edits_.clear();
  request_.reset();
  arrived_ = false;
}

void TimelinePreview::note_edit(const std::string& key, const Value& before) {
  edits_.try_emplace(key, before);
}

Scene TimelinePreview::without_edited_tracks(Scene scene) const {
  if (edits_.empty()) return scene;
  Timeline timeline = *scene.timeline;
  for (const auto& [key, before] : edits_) timeline.tracks.erase(key);
  scene.timeline = std::make_shared<const Timeline>(std::move(timeline));
  return scene;
}

Timeline TimelinePreview::with_keyframes(const Scene& scene) {
  const Scene now = shown(scene);
  // The camera's keys go together, or a later zoom would start from long before the last orbit ended.
  const auto edited = [this](const char* key) { return edits_.contains(key); };
  Timeline timeline = *scene.timeline;
  if (edits_.empty() || edited(camera_height_key) || std::ranges::any_of(camera_keys, edited)) {
    for (const char* key : camera_keys) note_edit(key, now.get(key).value_or(Value()));
    if (timeline.tracks.contains(camera_height_key)) {
      note_edit(camera_height_key, now.get(camera_height_key).value_or(Value()));
    } else if (edited(camera_height_key) && timeline.tracks.contains("view.centre")) {
      // Its new track holds still through the camera's earlier keyframes.
      Track& heights = timeline.tracks[camera_height_key] = timeline.tracks.at("view.centre");
      for (Keyframe& each : heights) each.value = edits_.at(camera_height_key);
    }
  }
  const double seconds = std::round(1000 * seconds_) / 1000;
  for (const auto& [key, before] : std::exchange(edits_, {})) {
    const std::optional<Value> value = now.get(key);
    if (!value) continue;
    Track& track = timeline.tracks[key];
    if (track.empty() && before != *value) track.push_back({0, before});
    put_keyframe(track, {seconds, *value});
  }
  return timeline;
}

std::optional<Runner::SeekRequest> TimelinePreview::next_request(const Scene& scene,
                                                                 const DeviceInfo& device) {
  Runner::SeekRequest request{std::make_shared<const Schedule>(without_edited_tracks(scene)), device,
                              seconds_, shown(scene).shown_fields()};
  if (request_ && request_->device == device && *request_->schedule == *request.schedule) {
    request.schedule = request_->schedule;
    // A map that is recomputed for each frame would never be finished, if each frame dropped the last.
    if (request == *request_ || (playing_ && !arrived_ && request.seconds >= request_->seconds))
      return std::nullopt;
  }
  arrived_ = false;
  return request_ = request;
}

void TimelinePreview::take_result(const Runner::SeekRequest& request, const Runner::Result& result) {
  if (!request_ || request.schedule != request_->schedule) return;
  result_ = result;
  arrived_ = arrived_ || (result.arrived && request == *request_);
}

bool TimelinePreview::take_failure(const Runner::SeekRequest& request) {
  if (!request_ || request.schedule != request_->schedule) return false;
  playing_ = false;
  arrived_ = true;
  seconds_ = request_->seconds;
  return true;
}

}  // namespace warpglass
