#pragma once

#include <nlohmann/json.hpp>

#include "tests/support/process.h"

namespace warpglass::test {

/// The real window on an Xvfb of its own, or on WARPGLASS_TEST_DISPLAY, driven with xdotool.
/// Controls are known by the names in the window's --report.
class Desktop {
 public:
  using Report = nlohmann::json;

  explicit Desktop(const Settings& arguments, const Settings& environment = {});

  /// Waits until the window has finished setting up and the condition holds. Fails if it never does.
  Report until(const std::string& what, const std::function<bool(const Report&)>& condition);
  /// Waits until the value at a JSON pointer is as expected.
  Report until(const std::string& pointer, const Report& expected);
  /// A report made after all input so far has been drawn.
  Report settled();

  /// `where` is a share of the control's sides, from its top left.
  void point_at(const std::string& control, Point where = {0.5, 0.5});
  void click(const std::string& control, Point where = {0.5, 0.5});
  void drag(const std::string& control, Point from, Point to);
  /// Replaces the text of a box, and presses Enter.
  void enter(const std::string& control, const std::string& text);
  void xdotool(const Settings& arguments);
  /// What it prints, even if it fails, as it does for a window that has just closed.
  std::string try_xdotool(const Settings& arguments);
  /// Does a window manager's job: waits for a window whose title matches, and gives it the keyboard.
  void focus(const std::string& title);
  /// Presses `keys`, if any, and types a name into the file dialog with that title.
  void through_dialog(const std::string& keys, const std::string& title, const std::string& name);
  /// As a window manager too: asks the window to close, as its close button does.
  void close();
  /// A file in the window's working folder.
  [[nodiscard]] std::string path(const std::string& name) const { return scratch_.path(name); }

  /// What the X server shows of a control.
  Bitmap picture_of(const std::string& control);
  Process& window() { return *window_; }

 private:
  Report place_of(const std::string& control);

  Scratch scratch_;
  std::string display_;
  std::unique_ptr<Process> server_;
  std::unique_ptr<Process> window_;
};

}  // namespace warpglass::test
