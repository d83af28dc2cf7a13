// Headless Chromium, driven through its DevTools protocol, as a user of `warpglass serve`.
#pragma once

#include "tests/support/served.h"

namespace warpglass::test {

class Chromium {
 public:
  /// Skips the test if Chromium is not installed. It can reach nothing but loopback, which is also
  /// other.test.
  Chromium();
  Chromium(const Chromium&) = delete;
  Chromium& operator=(const Chromium&) = delete;
  ~Chromium();

  /// Returns the result, and fails the test if there is an error instead.
  Report call(const std::string& method, const Report& parameters = Report::object(),
              const std::string& session = "");
  [[nodiscard]] std::string downloads() const { return scratch_.path("downloads"); }
  /// The exceptions that pages have thrown, and whatever their security policy has blocked.
  [[nodiscard]] const Settings& page_errors() const { return page_errors_; }

 private:
  Report next_message();

  Scratch scratch_;
  int commands_ = -1;
  int answers_ = -1;
  std::unique_ptr<Process> process_;
  std::string unread_;
  int last_id_ = 0;
  Settings page_errors_;
};

struct TabSetup {
  Size size{1280, 720};
  double pixel_ratio = 0.5;  ///< As in a headless window, fewer pixels keep a software OpenGL quick.
  bool has_touch = false;
};

/// In its page, `sockets` lists the WebSockets that have been opened, and `received` counts their messages.
class BrowserTab {
 public:
  BrowserTab(Chromium& browser, const std::string& url, const TabSetup& setup = {});

  Report call(const std::string& method, const Report& parameters = Report::object()) {
    return browser_->call(method, parameters, session_);
  }
  /// The value of a JavaScript expression, once any promise has settled.
  Report evaluate(const std::string& expression);
  /// Waits until the expression is true.
  void until_true(const std::string& expression);
  /// Clicks the middle of the element that a CSS selector finds.
  void click_element(const std::string& selector);
  void resize(const TabSetup& setup);
  Bitmap screenshot();

 private:
  Chromium* browser_;
  std::string session_;
};

/// The presenter's tab on a server of its own, which serves this driver's working folder.
class BrowserWindow final : public WindowDriver {
 public:
  /// `prepare` may put files in the folder first. `prefix` is the path that a proxy would add.
  explicit BrowserWindow(const Settings& arguments, const TabSetup& setup = {},
                         const std::string& prefix = "/",
                         const std::function<void(BrowserWindow&)>& prepare = {});

  Report settled() override;
  void set_button(bool is_down) override;
  void press(const Settings& keys) override;
  void type(const std::string& text) override { tab().call("Input.insertText", {{"text", text}}); }
  /// Presses and lets go a key, by the DOM's `key` and `code`. `modifiers` has 1 for Alt, 2 for Ctrl and 8
  /// for Shift.
  void tap(const std::string& key, const std::string& code, int modifiers = 0);
  /// `type` is touchStart, touchMove or touchEnd. Each finger is a fraction of the control's size.
  void touch(const std::string& type, const std::string& control, const std::vector<Point>& fingers);
  void drop(const Settings& files);
  /// Types a name into the file chooser with that title.
  void choose_file(const std::string& title, const std::string& name);
  void until_control(const std::string& control) { rectangle_of(control); }

  Chromium& browser() { return browser_; }
  Served& server() { return *server_; }
  BrowserTab& tab() { return *tab_; }

 private:
  bool poll(const Condition& accepts) override;
  void move_pointer(Point pixel) override;
  [[nodiscard]] std::string messages() const override { return server_->process().err(); }
  void send_mouse(const char* type);

  Chromium browser_;
  std::unique_ptr<Served> server_;
  std::unique_ptr<BrowserTab> tab_;
  double pixel_ratio_;
  Point pointer_;
  bool is_button_down_ = false;
};

}  // namespace warpglass::test
