// Which screen is the lecturer's and which the audience's, and how to send a window to one.
#pragma once

#include <QScreen>
#include <QWidget>

namespace warpglass {

/// On Wayland a program cannot place a window. It can only ask for the whole of a screen.
bool can_place_windows();

struct LectureScreens {
  QScreen* lecturer = nullptr;
  QScreen* audience = nullptr;  ///< The same as the lecturer's if no screen shows anything else.

  [[nodiscard]] bool are_separate() const { return lecturer != audience; }
};

/// `current` is the screen that the lecture's window is on. It is the audience's, unless it is the
/// lecturer's.
LectureScreens choose_lecture_screens(QScreen* current);

/// Makes the window fill that screen. A hidden window stays hidden.
void fill_screen(QWidget& window, QScreen& screen);

}  // namespace warpglass
