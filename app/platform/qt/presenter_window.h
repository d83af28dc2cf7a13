#pragma once

#include <QElapsedTimer>
#include <QWidget>

#include "app/lecture/lecture.h"
#include "app/ui/actions.h"

class QLabel;
class QTextEdit;

namespace warpglass {

/// For the lecturer's own screen: this step's notes, the next step, and a clock. It passes a clicker's keys
/// on.
class PresenterWindow final : public QWidget {
 public:
  PresenterWindow(QWidget* parent, std::function<void(Action)> choose);

  void follow(const Slide& slide);

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  void show_time();

  std::function<void(Action)> choose_;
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
