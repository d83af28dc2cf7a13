// What a test can do as the user of a window, whether that is the real one or a headless one.
#pragma once

#include <nlohmann/json.hpp>

#include "tests/support/process.h"

namespace warpglass::test {

/// Controls are known by their names in the window's --report.
class WindowDriver {
 public:
  using Report = nlohmann::json;
  using Condition = std::function<bool(const Report&)>;

  WindowDriver() = default;
  WindowDriver(const WindowDriver&) = delete;
  WindowDriver& operator=(const WindowDriver&) = delete;
  virtual ~WindowDriver() = default;

  /// Waits until nothing is loading and the condition holds. Fails the test if it never does.
  Report until(const std::string& what, const Condition& condition);
  /// Waits until the value at a JSON pointer is as expected.
  Report until(const std::string& pointer, const Report& expected);
  /// Waits for a notice that contains `part`, and returns its whole text.
  std::string until_notice(const std::string& part);
  /// Waits until a recording is longer than `seconds`, and returns its length.
  double until_recorded(double seconds);
  /// A report that was made after all input so far had been drawn.
  virtual Report settled() = 0;

  /// `where` is a fraction of the control's width and height, from its top left.
  void point_at(const std::string& control, Point where = {0.5, 0.5});
  void click(const std::string& control, Point where = {0.5, 0.5});
  void drag(const std::string& control, Point from, Point to);
  /// Replaces the text of a box, and presses Enter.
  void enter(const std::string& control, const std::string& text);
  /// Presses or releases the left mouse button.
  virtual void set_button(bool is_down) = 0;
  /// Presses and releases each key in turn. They have X's names, such as "ctrl+z", "Return" and "Next".
  virtual void press(const Settings& keys) = 0;
  virtual void type(const std::string& text) = 0;

  /// A file in the window's working folder.
  [[nodiscard]] std::string path(const std::string& name) const { return scratch_.path(name); }

 protected:
  /// The control's x, y, width and height in pixels, once it is on show.
  std::array<int, 4> rectangle_of(const std::string& control);

 private:
  /// Offers reports to `accepts` until it takes one. Returns false if that takes too long.
  virtual bool poll(const Condition& accepts) = 0;
  virtual void move_pointer(Point pixel) = 0;
  /// What the window has printed, to explain a failure.
  [[nodiscard]] virtual std::string messages() const { return ""; }

  Scratch scratch_;
};

using Report = WindowDriver::Report;

}  // namespace warpglass::test
