// The pictures and videos that a user makes from the window: live recordings, rendered videos and stills.
#pragma once

#include <list>

#include "app/engine/session/session.h"
#include "app/shell/platform.h"
#include "app/shell/recording/recorder.h"
#include "app/shell/recording/render_job.h"

namespace warpglass {

/// The outcome of each job, good or bad, becomes the session's notice.
/// Every call but status() needs the window's OpenGL context to be current.
class MediaExporter {
 public:
  /// `composer` is the one that draws the window. `render_program` is the warpglass that renders videos.
  MediaExporter(Session& session, Platform& platform, Composer& composer,
                std::filesystem::path recordings_folder, std::filesystem::path render_program)
      : session_(&session),
        platform_(&platform),
        composer_(&composer),
        recordings_folder_(std::move(recordings_folder)),
        render_program_(std::move(render_program)) {}

  void start_or_stop_recording(Size window_pixels, bool panels);
  void open_last_take();
  /// Call straight after the window's composer has drawn a frame.
  void capture_frame();
  /// Announces the recordings and renders that have ended. Call now and then, even while no frames are drawn.
  void collect_finished();

  void save_video(const std::filesystem::path& path);
  /// Renders the open lecture, as a PDF, a video or pictures. There must be one.
  void save_handout(const std::filesystem::path& path);
  void cancel_video();
  void save_picture(const std::filesystem::path& path);
  void copy_picture();

  /// Completes every file that is under way, and waits for that. Throws RunError if one fails.
  void finish();

  [[nodiscard]] RecordingStatus status() const;

 private:
  /// Draws a still at the scene's render size. Returns nothing if that fails.
  std::optional<Bitmap> draw_picture();
  /// An error from `work` becomes the notice.
  void showing_errors(const std::function<void()>& work);
  void inform(const std::string& text);
  [[nodiscard]] bool is_recording() const { return !recorders_.empty() && !recorders_.back().stopped(); }

  Session* session_;
  Platform* platform_;
  Composer* composer_;
  std::filesystem::path recordings_folder_;
  std::filesystem::path render_program_;
  std::list<Recorder> recorders_;  ///< Only the last can be recording. The others are being saved.
  std::filesystem::path last_take_;
  std::unique_ptr<RenderJob> job_;
};

}  // namespace warpglass
