#include "app/shell/recording/recorder.h"

#include <algorithm>
#include <cmath>

#include "app/scene/inputs.h"
#include "app/scene/library.h"
#include "app/scene/toml/scene_file.h"
#include "app/video/video_file.h"
#include "compute/base/files.h"
#include "compute/base/format.h"

namespace warpglass {
namespace {

/// Up to 1080p, which a laptop can encode as it goes. A take can be rendered again at any size.
Size size_for(Size window, bool panels) {
  const double fit = std::min(window.x / 1920.0, window.y / 1080.0);
  if (!panels) return fit > 0.85 ? Size{1920, 1080} : Size{1280, 720};
  const double shrink = std::min(std::sqrt(1920.0 * 1200 / static_cast<double>(window.count())), 1.0);
  return even_size({static_cast<int>(window.x * shrink), static_cast<int>(window.y * shrink)});
}

VideoSettings settings_for(const Scene& scene, Size window, bool panels) {
  const bool sparing = gl::driver().is_software;
  return {.size = size_for(window, panels),
          .fps = std::min(scene.render_settings().fps, sparing ? 30.0 : 60.0),
          .effort = sparing ? VideoSettings::Effort::live_sparing : VideoSettings::Effort::live};
}

}  // namespace

Recorder::Recorder(const std::filesystem::path& path, const AppState& app_state, const Composer& window,
                   Size window_pixels, bool panels)
    : path_(path),
      panels_(panels),
      settings_(settings_for(app_state.scene, window_pixels, panels)),
      canvas_(settings_.size, 1),
      take_(app_state) {
  OutputGuard({}, Replace::own).check(path);
  find_ffmpeg();
  lock_.emplace(path);
  if (!panels) picture_alone_ = std::make_unique<Composer>(window, Quality::lively);
  // Until the take is complete, the file carries the scene that it began with.
  encoder_ = std::make_unique<Encoder>(std::make_unique<VideoFile>(
      path, path, settings_, carried_scene(with_settings(app_state.stated), path) + take_is_beside));
  start_ = std::chrono::steady_clock::now();
}

Scene Recorder::with_settings(Scene scene) const {
  scene.set("render.panels", panels_);
  return scene;
}

void Recorder::capture(const AppState& app_state, Composer& window) {
  const Seconds time = length();
  follow(app_state, time);
  while (readback_.ready() && encoder_->has_room()) pass_on();
  const auto due = static_cast<std::int64_t>(time.count() * settings_.fps) + 1;
  constexpr std::size_t max_on_their_way = 3;
  if (due <= frames_ || readback_.pending() == max_on_their_way) return;
  if (panels_) {
    window.repeat_for_recording(canvas_);
  } else {
    AppState plain = app_state;
    plain.notice.reset();
    picture_alone_->draw(plain, canvas_, false);
  }
  readback_.start(canvas_);
  copies_.push_back(due - std::exchange(frames_, due));
}

void Recorder::pass_on() {
  encoder_->push(readback_.take(encoder_->spent_frame()), copies_.front());
  copies_.pop_front();
}

void Recorder::follow(const AppState& app_state, Seconds time) {
  if (!take_.follow(app_state, time - take_started_)) {
    save_take();
    if (!first_take_) first_take_ = take_.scene();
    take_ = Take(app_state);
    ++takes_;
    take_started_ = time;
  }
  // So that a crash loses no more of the performance than of the video.
  if (time - take_saved_ < Seconds(2) || is_saving_take()) return;
  take_saved_ = time;
  save_take();
}

std::filesystem::path Recorder::take_path() const {
  return path_.parent_path() /
         formatted("{}{}.toml", path_.stem().string(), takes_ > 1 ? formatted("-part-{}", takes_) : "");
}

/// On a thread of its own, since it waits for the disk. Each waits for the one before, and only the last
/// one's failure counts.
void Recorder::save_take() {
  saving_take_ = std::async(
      std::launch::async,
      [before = std::move(saving_take_), scene = with_settings(take_.scene()), path = take_path()]() mutable {
        if (before.valid()) std::exchange(before, {}).wait();
        save_file(path, scene_text(shareable(scene, OutputLocation::of_file(path))));
      });
}

bool Recorder::is_saving_take() const {
  return saving_take_.valid() && saving_take_.wait_for(Seconds(0)) != std::future_status::ready;
}

void Recorder::stop() {
  if (std::exchange(stopped_, true)) return;
  while (readback_.pending() > 0) pass_on();
  save_take();
  encoder_->close([scene = with_settings(first_take_.value_or(take_.scene())), path = path_] {
    return carried_scene(scene, path);
  });
}

void Recorder::wait() {
  encoder_->wait();
  if (saving_take_.valid()) saving_take_.get();
}

}  // namespace warpglass
