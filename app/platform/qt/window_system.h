// Starts Qt and chooses an OpenGL, before any window opens.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "render/gl/gl.h"

namespace warpglass {

bool has_display();
/// The display that a window would open on. Throws RunError, with a command to try instead, if there is none.
std::string require_display();

/// Runs Qt on the best OpenGL that the display offers. To reach another OpenGL the whole program is started
/// again, so make this before anything else.
class WindowSystem {
 public:
  /// Throws RunError, with the remedy. `before_opengl` is called once Qt has finished changing the
  /// environment and the locale, which is the first moment at which another thread may start.
  explicit WindowSystem(const std::function<void()>& before_opengl = [] {});
  WindowSystem(const WindowSystem&) = delete;
  WindowSystem& operator=(const WindowSystem&) = delete;
  ~WindowSystem();

  [[nodiscard]] const gl::Driver& driver() const { return driver_; }
  /// Calls `work` in a context such as a window would get.
  static void with_opengl(const std::function<void()>& work);

 private:
  struct Application;
  std::unique_ptr<Application> application_;
  gl::Driver driver_;
};

}  // namespace warpglass
