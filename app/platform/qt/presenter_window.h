// The second window of a lecture, for the lecturer's own screen.
#pragma once

#include <QElapsedTimer>
#include <QWidget>

#include "app/shell/shell.h"

class QLabel;
class QTextEdit;

namespace warpglass {

/// Shows this step's notes, the next step and a clock. It passes a clicker's keys to the shell.
class PresenterWindow final : public QWidget {
 public:
  PresenterWindow(QWidget* parent, Shell& shell);

  void show_slide(const Slide& slide);

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void show_time();

  Shell* shell_;
  Slide shown_;
  QElapsedTimer since_start_;
  // Owned by Qt, as this window's children.
  QLabel* title_;
  QLabel* clock_;
  QTextEdit* notes_;
  QLabel* next_title_;
  QLabel* next_caption_;
};

}  // namespace warpglass
