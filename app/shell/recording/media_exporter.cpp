// Starts and stops the recorders and the render job, and tells the user how they ended.
#include "app/shell/recording/media_exporter.h"

#include <algorithm>
#include <array>
#include <ctime>
#include <iostream>

#include "app/scene/inputs.h"
#include "compute/base/format.h"
#include "render/gl/png.h"

namespace warpglass {
namespace {

/// A recording is named after the simulation and the time, so that it needs no dialog and replaces no file.
std::filesystem::path new_recording_in(const std::filesystem::path& folder, const Scene& scene) {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  std::array<char, 32> stamp{};
  std::strftime(stamp.data(), stamp.size(), "%Y-%m-%d-%H%M%S", localtime_r(&now, &local));
  for (int attempt = 1;; ++attempt) {
    const std::string name =
        formatted("{}-{}{}", scene.type->name, stamp.data(), attempt > 1 ? formatted("-{}", attempt) : "");
    std::error_code ignored;
    const std::string path = std::filesystem::absolute(folder / name);
    if (!std::filesystem::exists(path + ".mp4", ignored) && !std::filesystem::exists(path + ".toml", ignored))
      return path + ".mp4";
  }
}

}  // namespace

void MediaExporter::showing_errors(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::runtime_error& error) {
    session_->apply(Notice{.text = error.what()});
  } catch (const std::bad_alloc&) {
    session_->apply(Notice{.text = "There is not enough memory for this size."});
  }
}

void MediaExporter::inform(const std::string& text) {
  session_->apply(Notice{Notice::Kind::information, text});
}

void MediaExporter::start_or_stop_recording(Size window_pixels, bool panels) {
  showing_errors([&] {
    if (is_recording()) return recorders_.back().stop();
    session_->apply(command::DismissNotice{});
    const AppState& app_state = session_->app_state();
    try {
      recorders_.emplace_back(new_recording_in(recordings_folder_, app_state.scene), app_state, *composer_,
                              window_pixels, panels);
    } catch (const InputError& error) {
      throw InputError(
          formatted("{}. Start Warpglass with --recordings FOLDER to record elsewhere", error.what()));
    }
  });
}

void MediaExporter::open_last_take() {
  // A recording that has just stopped is the last, though its video may not be complete.
  const auto stopped = std::ranges::find_if(recorders_.rbegin(), recorders_.rend(), &Recorder::stopped);
  showing_errors([&] {
    if (stopped != recorders_.rend()) stopped->wait_for_take();
    const std::filesystem::path take = stopped != recorders_.rend() ? stopped->take_path() : last_take_;
    take.empty() ? inform("There is no take yet. F9 records one.") : session_->apply(command::Open{take});
  });
}

void MediaExporter::capture_frame() {
  if (!is_recording()) return;
  showing_errors([&] {
    try {
      recorders_.back().capture(session_->app_state(), *composer_);
    } catch (const DeviceError&) {
      return;  // The scene is about to move to another device, and the next frame makes up for this one.
    } catch (const std::exception&) {
      recorders_.back().stop();
      throw;
    }
  });
}

void MediaExporter::collect_finished() {
  if (!recorders_.empty() && recorders_.front().has_ended()) {
    Recorder& recorder = recorders_.front();
    showing_errors([&] {
      recorder.stop();
      last_take_ = recorder.take_path();
      recorder.wait();
      platform_->deliver_file(recorder.path());
      // The notice must not appear in the next recording, or hide the error that stopped this one.
      const std::optional<Notice>& notice = session_->app_state().notice;
      if (!is_recording() && (!notice || notice->kind != Notice::Kind::error))
        inform(formatted("Saved {}, and its take beside it. F8 opens the take.", recorder.path().string()));
    });
    recorders_.pop_front();
  }
  if (!job_ || !job_->has_ended()) return;
  const std::unique_ptr<RenderJob> job = std::move(job_);
  showing_errors([&] {
    inform(job->wait());
    if (!job->progress().cancelled) platform_->deliver_file(job->path());
  });
}

void MediaExporter::save_video(const std::filesystem::path& path) {
  showing_errors([&] {
    if (job_) throw RunError("A video is being rendered. Wait for it, or cancel it.");
    session_->apply(command::DismissNotice{});
    // The dialog has asked about this name, but not about those of numbered frames.
    const Replace replace = video_format_of(path) ? Replace::any : Replace::own;
    if (replace == Replace::any) session_->guard().check(path);
    job_ = std::make_unique<RenderJob>(render_program_, session_->app_state().stated, path, replace,
                                       session_->device());
  });
}

void MediaExporter::save_handout(const std::filesystem::path& path) {
  showing_errors([&] {
    if (job_) throw RunError("A video is being rendered. Wait for it, or cancel it.");
    session_->apply(command::DismissNotice{});
    session_->guard().check(path);
    job_ = std::make_unique<RenderJob>(render_program_, *session_->lecture(), path, session_->device());
  });
}

void MediaExporter::cancel_video() {
  if (job_) job_->cancel();
}

std::optional<Bitmap> MediaExporter::draw_picture() {
  std::optional<Bitmap> image;
  showing_errors([&] {
    AppState app_state = session_->app_state();
    app_state.notice.reset();
    app_state.editing_timeline = app_state.editing_lecture = false;
    const RenderSettings settings = app_state.scene.render_settings();
    Canvas canvas(settings.size, 1);
    image = Composer(*composer_, Quality::best).still(app_state, canvas, settings.panels);
  });
  return image;
}

void MediaExporter::save_picture(const std::filesystem::path& path) {
  const std::optional<Bitmap> image = draw_picture();
  if (!image) return;
  showing_errors([&] {
    session_->guard().check(path);
    const OutputLock lock(path);
    write_png(path, *image, carried_scene(Take::still_of(session_->app_state()), path));
    inform("Saved " + path.string());
    platform_->deliver_file(path);
  });
}

void MediaExporter::copy_picture() {
  const std::optional<Bitmap> image = draw_picture();
  if (!image) return;
  platform_->copy_image(*image);
  inform(formatted("Copied the picture, {} × {}", image->size.x, image->size.y));
}

void MediaExporter::finish() {
  cancel_video();
  for (Recorder& recorder : recorders_) recorder.stop();
  if (job_) std::cerr << "warpglass: " << std::exchange(job_, {})->wait() << '\n';
  for (; !recorders_.empty(); recorders_.pop_front()) {
    recorders_.front().wait();
    std::cout << recorders_.front().path().string() << '\n' << std::flush;
  }
}

RecordingStatus MediaExporter::status() const {
  return {.recorded = is_recording() ? std::optional(recorders_.back().length()) : std::nullopt,
          .saving = !recorders_.empty() && !is_recording(),
          .job = job_ ? std::optional(job_->progress()) : std::nullopt};
}

}  // namespace warpglass
