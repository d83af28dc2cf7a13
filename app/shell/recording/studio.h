#pragma once

#include <list>

#include "app/engine/session/session.h"
#include "app/shell/recording/recorder.h"
#include "app/shell/recording/render_job.h"

namespace warpglass {

/// The window's recordings, renders and stills. What goes wrong, or right, becomes the workbench's notice.
/// Every call needs the window's OpenGL context to be current.
class Studio {
 public:
  Studio(Session& session, Composer& window, std::filesystem::path recordings_folder)
      : session_(&session), window_(&window), folder_(std::move(recordings_folder)) {}

  void start_or_stop_recording(Size window_pixels, bool panels);
  void open_last_take();
  /// Call straight after the window's composer has drawn a frame.
  void after_frame();
  /// Call now and then, even while no frames are drawn.
  void tend();

  void save_video(const std::filesystem::path& path);
  void cancel_video();
  void save_picture(const std::filesystem::path& path);
  /// At the scene's render size. Nothing if it could not be drawn.
  std::optional<Bitmap> picture();

  /// Completes every file that is under way, and waits for that. Throws RunError if one fails.
  void finish();

  [[nodiscard]] StudioStatus status() const;

 private:
  void reporting(const std::function<void()>& work);
  void inform(const std::string& text);
  [[nodiscard]] bool recording() const { return !recorders_.empty() && !recorders_.back().stopped(); }

  Session* session_;
  Composer* window_;
  std::filesystem::path folder_;
  std::list<Recorder> recorders_;  ///< Only the last can be recording. The others are being saved.
  std::filesystem::path last_take_;
  std::unique_ptr<RenderJob> job_;
};

}  // namespace warpglass
