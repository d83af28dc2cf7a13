// The whole interface inside the test's own process, on the headless platform. Most window tests use this.
#pragma once

#include "app/platform/headless/headless_platform.h"
#include "tests/support/window_driver.h"

namespace warpglass::test {

struct WindowSetup {
  Size size{1280, 720};
  /// Half as many pixels each way keep the layout, and cost a software OpenGL a quarter as much.
  double pixel_ratio = 0.5;
  std::optional<Backend> backend;  ///< Nothing: the best that there is.
  int step = 1;                    ///< The step at which a lecture starts.
};

/// Each frame moves the interface's clock on by a tenth of a second, so no test waits for a tooltip or for
/// idling. A frame fails the test if Dear ImGui reports that it was misused. While the window is open, its
/// working folder is the process's. Recordings go to "takes" in that folder.
class HeadlessWindow final : public WindowDriver {
 public:
  /// `scene` may also be a lecture. Skips the test if there is no OpenGL.
  explicit HeadlessWindow(const std::string& scene, const Settings& settings = {},
                          const WindowSetup& setup = {});

  Report settled() override;
  void set_button(bool is_down) override;
  void press(const Settings& keys) override;
  void type(const std::string& text) override;
  void turn_wheel(int notches);
  /// Chooses an action as a menu would.
  void choose(Action action);

  /// Takes the oldest open dialog, to be answered. Fails the test unless there is one, of this kind.
  template <class Dialog>
  Dialog take_dialog() {
    settled();
    REQUIRE(!desktop().dialogs.empty());
    Dialog dialog = std::get<Dialog>(desktop().dialogs.front());
    desktop().dialogs.pop_front();
    return dialog;
  }
  /// Answers the file dialog, which must have this title, with a file in the working folder.
  void choose_file(const std::string& title, const std::string& name);

  Bitmap picture_of(const std::string& control);
  /// Ends the program in good order, as the close button does.
  void close() { platform().shell().finish(); }

  HeadlessPlatform& platform() { return *platform_; }
  HeadlessPlatform::DesktopState& desktop() { return platform_->desktop(); }

 private:
  /// Changes the process's working folder for as long as it lives.
  class WorkingFolder {
   public:
    explicit WorkingFolder(const std::filesystem::path& folder) { std::filesystem::current_path(folder); }
    WorkingFolder(const WorkingFolder&) = delete;
    WorkingFolder& operator=(const WorkingFolder&) = delete;
    ~WorkingFolder() {
      std::error_code ignored;
      std::filesystem::current_path(previous_, ignored);
    }

   private:
    std::filesystem::path previous_ = std::filesystem::current_path();
  };

  bool poll(const Condition& accepts) override;
  void move_pointer(Point pixel) override;
  void advance();
  /// Draws frames until the shell has read all of its input.
  void drain_input();
  void tap(Key key, Modifiers modifiers, const std::string& text = "");

  WorkingFolder working_folder_{path(".")};
  std::unique_ptr<Session> session_;
  std::unique_ptr<HeadlessPlatform> platform_;
  PointerEvent pointer_;
};

}  // namespace warpglass::test
