#include "app/window/lectern.h"

#include <QGuiApplication>
#include <QMainWindow>
#include <QMenuBar>
#include <QScreen>

#include "app/window/step_dialog.h"

namespace warpglass {

void Lectern::follow() {
  const Exhibit& exhibit = workbench_->exhibit();
  if (exhibit.slide && presenter_ == nullptr) {
    presenter_ = new PresenterWindow(window_, [frames = frames_](Action action) { frames->choose(action); });
  }
  if (exhibit.slide) presenter_->follow(*exhibit.slide);
  if (std::exchange(presenting_, exhibit.presenting) == exhibit.presenting) return;
  window_->menuBar()->setVisible(!presenting_);
  if (keeps_size_) return;
  // With two screens, the room sees the one that is not the lecturer's own.
  const QList<QScreen*> screens = QGuiApplication::screens();
  const QScreen* room = window_->screen() == screens.front() ? screens.back() : window_->screen();
  if (presenting_) usual_place_ = window_->geometry();
  window_->setWindowState(Qt::WindowNoState);
  window_->setGeometry(presenting_ ? room->geometry() : usual_place_);
  if (presenting_) window_->setWindowState(Qt::WindowFullScreen);
  if (presenting_ && screens.size() > 1) place_presenter();
}

void Lectern::place_presenter() {
  presenter_->move(QGuiApplication::primaryScreen()->availableGeometry().center() -
                   presenter_->rect().center());
  presenter_->show();
}

void Lectern::show_or_hide_presenter() {
  if (presenter_ == nullptr) return;
  presenter_->isVisible() ? presenter_->hide() : place_presenter();
  (presenter_->isVisible() ? static_cast<QWidget*>(presenter_) : window_)->activateWindow();
}

void Lectern::add_step() {
  const Exhibit& exhibit = workbench_->exhibit();
  std::error_code ignored;
  if (lecture_file_.empty()) {
    const std::filesystem::path open = exhibit.slide ? exhibit.slide->lecture->name : "";
    lecture_file_ = std::filesystem::absolute(open.extension() == ".toml" ? open : "lecture.toml", ignored);
  }
  ask({lecture_file_, {exhibit.scene.title}});
}

void Lectern::ask(const command::AddStep& offered) {
  ask_for_step(window_, offered, [this](const command::AddStep& step) {
    workbench_->apply(step);
    lecture_file_ = step.lecture;
    // What was typed is offered again, under the reason why it was refused.
    if (const std::optional<Notice>& notice = workbench_->exhibit().notice;
        notice && notice->kind == Notice::Kind::error)
      ask(step);
  });
}

}  // namespace warpglass
