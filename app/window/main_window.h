#pragma once

#include <QMainWindow>
#include <exception>

#include "app/window/file_dialogs.h"
#include "app/window/frame_widget.h"
#include "app/window/lectern.h"
#include "app/window/session.h"
#include "app/window/window.h"

namespace warpglass {

/// What only Qt can give: the window, menus, file dialogs and dropped files.
class MainWindow final : public QMainWindow {
 public:
  MainWindow(Workbench& workbench, const WindowOptions& options);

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

  Workbench* workbench_;
  WindowOptions options_;
  FrameWidget* frames_;  ///< Owned by Qt, as this window's child.
  Lectern lectern_{*this, *frames_, *workbench_, options_.size.x > 0};
  std::optional<Theme> theme_;
  FileDialogs dialogs_{*this};
  int scenes_opened_ = -1;
  std::optional<Slide> slide_;
  Session session_;
  std::chrono::steady_clock::time_point reported_at_;
};

}  // namespace warpglass
