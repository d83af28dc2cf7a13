// The real Qt window, in a process of its own, for the tests of what only that can do.
#pragma once

#include "tests/support/window_driver.h"

namespace warpglass::test {

/// Runs the window on an Xvfb of its own, or on WARPGLASS_TEST_DISPLAY, and drives it with xdotool.
class Desktop final : public WindowDriver {
 public:
  /// Weston runs inside the Xvfb, with its outputs side by side.
  enum class Server : std::uint8_t { x11, weston_with_two_outputs };

  /// `screen` is the size of the Xvfb, or of each output.
  explicit Desktop(const Settings& arguments, const Settings& environment = {}, Size screen = {1920, 1200},
                   Server server = Server::x11);

  Report settled() override;
  void set_button(bool is_down) override { xdotool({is_down ? "mousedown" : "mouseup", "1"}); }
  void press(const Settings& keys) override { xdotool(Settings{"key"} + keys); }
  void type(const std::string& text) override { xdotool({"type", "--", text}); }

  void xdotool(const Settings& arguments);
  /// Returns what xdotool prints, even if it fails, as it does for a window that has just closed.
  std::string try_xdotool(const Settings& arguments);
  /// Does a window manager's job: waits for a window whose title matches, and gives it the keyboard.
  void focus(const std::string& title);
  /// Presses `keys`, if any, and types a name into the file dialog with that title.
  void through_dialog(const std::string& keys, const std::string& title, const std::string& name);
  /// Asks the window to close, as a window manager's close button does.
  void close();
  /// `layout` has XKB's name, such as "fr".
  void use_keyboard_layout(const std::string& layout);

  /// What the X server shows of a control.
  Bitmap picture_of(const std::string& control);
  /// The same for any rectangle, in pixels.
  Bitmap picture_of(Point corner, Size size);
  Process& window() { return *window_; }

 private:
  /// Returns the environment in which a program finds it.
  Settings start_weston(Size output);
  bool poll(const Condition& accepts) override;
  void move_pointer(Point pixel) override;
  [[nodiscard]] std::string messages() const override { return window_->err(); }

  std::string display_;
  std::unique_ptr<Process> server_;
  std::unique_ptr<Process> compositor_;
  std::unique_ptr<Process> window_;
};

bool is_black(const Bitmap& image);

}  // namespace warpglass::test
