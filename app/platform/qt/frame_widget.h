// The part of the window in which the shell draws, and from which it gets the mouse and the keyboard.
#pragma once

#include <QOpenGLWidget>
#include <QTimer>

#include "app/shell/shell.h"

class QKeyEvent;

namespace warpglass {

KeyEvent key_event_of(const QKeyEvent& event);

/// It owns the shell, because the shell's OpenGL objects must be destroyed before this widget's context is.
class FrameWidget final : public QOpenGLWidget {
 public:
  FrameWidget(Session& session, Platform& platform, const ShellOptions& options);
  FrameWidget(const FrameWidget&) = delete;
  FrameWidget& operator=(const FrameWidget&) = delete;
  ~FrameWidget() override { makeCurrent(); }

  Shell& shell() { return shell_; }
  void request_frame(Seconds delay);

 protected:
  void paintGL() override { shell_.draw_frame(); }
  bool event(QEvent* event) override;
  /// Tab moves between the panels' own boxes, so Qt must not take it.
  bool focusNextPrevChild(bool /*next*/) override { return false; }

 private:
  Shell shell_;
  QTimer next_frame_;
};

}  // namespace warpglass
