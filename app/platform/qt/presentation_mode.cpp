#include "app/platform/qt/presentation_mode.h"

#include <QGuiApplication>
#include <QMainWindow>
#include <QMenuBar>
#include <QScreen>

#include "app/platform/qt/step_dialog.h"

namespace warpglass {

void PresentationMode::follow() {
  const AppState& app_state = session_->app_state();
  if (app_state.slide && presenter_ == nullptr) {
    presenter_ = new PresenterWindow(window_, [frames = frames_](Action action) { frames->choose(action); });
  }
  if (app_state.slide) presenter_->follow(*app_state.slide);
  if (std::exchange(presenting_, app_state.presenting) == app_state.presenting) return;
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

void PresentationMode::place_presenter() {
  presenter_->move(QGuiApplication::primaryScreen()->availableGeometry().center() -
                   presenter_->rect().center());
  presenter_->show();
}

void PresentationMode::show_or_hide_presenter() {
  if (presenter_ == nullptr) return;
  presenter_->isVisible() ? presenter_->hide() : place_presenter();
  (presenter_->isVisible() ? static_cast<QWidget*>(presenter_) : window_)->activateWindow();
}

void PresentationMode::add_step() {
  const AppState& app_state = session_->app_state();
  std::error_code ignored;
  if (lecture_file_.empty()) {
    const std::filesystem::path open = app_state.slide ? app_state.slide->lecture->name : "";
    lecture_file_ = std::filesystem::absolute(open.extension() == ".toml" ? open : "lecture.toml", ignored);
  }
  ask({lecture_file_, {app_state.scene.title}});
}

void PresentationMode::ask(const command::AddStep& offered) {
  ask_for_step(window_, offered, [this](const command::AddStep& step) {
    session_->apply(step);
    lecture_file_ = step.lecture;
    // What was typed is offered again, under the reason why it was refused.
    if (const std::optional<Notice>& notice = session_->app_state().notice;
        notice && notice->kind == Notice::Kind::error)
      ask(step);
  });
}

}  // namespace warpglass
