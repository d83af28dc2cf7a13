#pragma once

#include <QOpenGLWidget>
#include <QTimer>
#include <exception>

#include "app/platform/qt/input_bridge.h"
#include "app/platform/qt/window.h"
#include "app/shell/recording/studio.h"

namespace warpglass {

/// The frame loop: take the workbench's news, compose a frame, and hand the user's commands back.
class FrameWidget final : public QOpenGLWidget {
 public:
  /// `after_frame` is called once each frame is on the screen, outside of any painting.
  FrameWidget(Session& session, const WindowOptions& options,
              std::function<void(const Requests&)> after_frame);
  FrameWidget(const FrameWidget&) = delete;
  FrameWidget& operator=(const FrameWidget&) = delete;
  ~FrameWidget() override;

  void choose(Action action);
  void magnify(float factor);
  [[nodiscard]] float magnification() const { return magnification_; }
  /// Calls `work` with OpenGL ready for it; before the first frame, does nothing.
  void with_studio(const std::function<void(Studio&)>& work);

  /// Call a few times a second. While no frames are drawn, nothing else hears from the run.
  void watch();
  /// Nothing has changed for a while, or the window cannot be seen.
  [[nodiscard]] bool rests() const { return composer_ && (screen_.idle || hidden_); }
  /// Exceptions must not cross Qt's event loop, so one from `work` is kept as the failure.
  void guarded(const std::function<void()>& work);

  [[nodiscard]] const Composer& composer() const { return *composer_; }
  [[nodiscard]] const Screen& last_screen() const { return screen_; }
  [[nodiscard]] std::exception_ptr failure() const { return failure_; }

 protected:
  void paintGL() override;
  bool event(QEvent* event) override;
  bool focusNextPrevChild(bool /*next*/) override { return false; }  // Tab is ImGui's.

 private:
  using WallClock = std::chrono::steady_clock;

  void draw_frame();
  void finish_frame();
  void stay_awake();
  void count_frame(WallClock::time_point now);
  [[nodiscard]] float pixels_per_point() const;

  Session* session_;
  DisplayPath preferred_;
  std::function<void(const Requests&)> after_frame_;
  std::unique_ptr<Composer> composer_;
  std::filesystem::path recordings_;
  std::unique_ptr<Studio> studio_;
  std::optional<InputBridge> input_;
  bool software_ = false;
  float magnification_ = 1;
  std::vector<Action> chosen_;
  Requests requests_;
  Screen screen_;
  std::exception_ptr failure_;

  QTimer next_frame_;
  WallClock::time_point frame_started_ = WallClock::now();
  WallClock::time_point active_at_ = frame_started_;
  WallClock::time_point counted_from_ = frame_started_;
  int frames_counted_ = 0;
  std::int64_t active_in_frame_ = 0;
  std::int64_t drawn_revision_ = -1;
  bool hidden_ = false;
  bool told_of_interop_ = false;
};

}  // namespace warpglass
