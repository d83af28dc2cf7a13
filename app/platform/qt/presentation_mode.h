#pragma once

#include "app/platform/qt/frame_widget.h"
#include "app/platform/qt/presenter_window.h"

class QMainWindow;

namespace warpglass {

/// The main window's part in a lecture: filling the screen, the presenter's window, and adding steps.
class PresentationMode {
 public:
  /// A window whose size was asked for keeps it.
  PresentationMode(QMainWindow& window, FrameWidget& frames, Session& session, bool keeps_size)
      : window_(&window), frames_(&frames), session_(&session), keeps_size_(keeps_size) {}

  /// Call after each frame.
  void follow();
  void show_or_hide_presenter();
  void add_step();

 private:
  void place_presenter();
  void ask(const command::AddStep& offered);

  QMainWindow* window_;
  FrameWidget* frames_;
  Session* session_;
  bool keeps_size_;
  bool presenting_ = false;
  QRect usual_place_;
  PresenterWindow* presenter_ = nullptr;  ///< Owned by Qt, as the window's child.
  std::filesystem::path lecture_file_;    ///< The one that steps were last added to.
};

}  // namespace warpglass
