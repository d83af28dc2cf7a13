// X11 has a primary screen and places windows as asked. Wayland does neither.
#include "app/platform/qt/lecture_screens.h"

#include <QGuiApplication>
#include <QWindow>
#include <algorithm>

namespace warpglass {
namespace {

/// A screen is named after its connector, and these are the connectors of a laptop's own panel.
bool is_built_in(const QScreen* screen) {
  const QString name = screen->name();
  return name.startsWith("eDP") || name.startsWith("LVDS") || name.startsWith("DSI");
}

QScreen* lecturers_screen() {
  const QList<QScreen*> screens = QGuiApplication::screens();
  const auto built_in = std::ranges::find_if(screens, is_built_in);
  // On Wayland, Qt's primary screen is merely the first that it heard of, which may be the projector.
  return can_place_windows() || built_in == screens.end() ? QGuiApplication::primaryScreen() : *built_in;
}

}  // namespace

bool can_place_windows() { return !QGuiApplication::platformName().startsWith("wayland"); }

LectureScreens choose_lecture_screens(QScreen* current) {
  QScreen* const lecturer = lecturers_screen();
  // A screen that mirrors the lecturer's starts at the same corner.
  const auto is_separate = [lecturer](const QScreen* screen) {
    return screen->geometry().topLeft() != lecturer->geometry().topLeft();
  };
  if (is_separate(current)) return {lecturer, current};
  QScreen* audience = lecturer;
  for (QScreen* const screen : QGuiApplication::screens()) {
    if (is_separate(screen)) audience = screen;
  }
  return {lecturer, audience};
}

void fill_screen(QWidget& window, QScreen& screen) {
  // On Wayland, Qt sends no second request for a window that fills a screen, so that one is shown afresh.
  const bool is_shown_afresh = !can_place_windows() && window.isVisible() && window.isFullScreen();
  if (is_shown_afresh) window.hide();
  window.setWindowState(Qt::WindowNoState);
  window.setGeometry(screen.geometry());
  if (!can_place_windows()) {
    // Qt names the window's screen in its request for full screen.
    window.winId();
    window.windowHandle()->setScreen(&screen);
  }
  window.setWindowState(Qt::WindowFullScreen);
  if (is_shown_afresh) window.show();
}

}  // namespace warpglass
