// The second window of a lecture, for the lecturer's own screen.
#pragma once

#include <QElapsedTimer>
#include <QWidget>

#include "app/shell/shell.h"

class QLabel;
class QPushButton;
class QTextEdit;

namespace warpglass {

/// Shows pictures of this step and the next, the notes and a clock. It passes a clicker's keys to the shell.
class PresenterWindow final : public QWidget {
 public:
  /// It has no parent, since a desktop would keep it on the parent's screen.
  PresenterWindow(Shell& shell, const std::function<void()>& swap_screens);

  void show_slide(const Slide& slide, const std::string& notice);
  void show_pictures(const QImage& present, const QImage& next);
  /// Hides the window and frees its surface. Until then, some desktops give the keyboard to no other window.
  void dismiss();
  void offer_swap(bool is_offered);
  /// Call this often. The notes, the answer and the next step show only while the audience cannot see them.
  void guard_notes(bool is_seen_by_audience);

 protected:
  void keyPressEvent(QKeyEvent* event) override;
  void showEvent(QShowEvent* event) override;

 private:
  void show_time();

  Shell* shell_;
  Slide shown_;
  QElapsedTimer since_start_;
  QElapsedTimer since_exposed_;  ///< Not valid until the desktop has shown the window.
  // Owned by Qt, as this window's children.
  QLabel* title_;
  QLabel* clock_;
  QTextEdit* notes_;
  QLabel* next_title_;
  QLabel* notice_;
  QLabel* present_picture_;
  QLabel* next_picture_;
  QWidget* private_part_;
  QLabel* concealed_label_;
  QPushButton* swap_button_ = nullptr;
};

}  // namespace warpglass
