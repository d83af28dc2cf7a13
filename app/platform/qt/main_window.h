#pragma once

#include <QMainWindow>
#include <exception>

#include "app/platform/qt/autosave.h"
#include "app/platform/qt/file_dialogs.h"
#include "app/platform/qt/frame_widget.h"
#include "app/platform/qt/presentation_mode.h"
#include "app/platform/qt/window.h"

namespace warpglass {

/// What only Qt can give: the window, menus, file dialogs and dropped files.
class MainWindow final : public QMainWindow {
 public:
  MainWindow(Session& session, const WindowOptions& options);

  /// Completes any recording, and throws whatever ended the window.
  void finish();

 protected:
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void add_menus();
  void list_recent(QMenu& menu);
  /// Notes what the user has opened or chosen since the last frame.
  void remember();
  void after_frame(const Requests& requests);
  void report();
  void carry_out(Action action);
  void copy_picture();
  void offer_export(const Exported& output);
  /// What `work` gives, or throws, becomes the notice.
  void telling(const std::function<std::string()>& work);
  void follow_theme(Theme theme);

  Session* session_;
  WindowOptions options_;
  FrameWidget* frames_;  ///< Owned by Qt, as this window's child.
  PresentationMode presentation_mode_{*this, *frames_, *session_, options_.size.x > 0};
  std::optional<Theme> theme_;
  FileDialogs dialogs_{*this};
  int scenes_opened_ = -1;
  std::optional<Slide> slide_;
  Autosave autosave_;
  std::chrono::steady_clock::time_point reported_at_;
};

}  // namespace warpglass
