// OpenGL with no window or display, for rendering, sweeps and tests.
#pragma once

namespace warpglass {

/// An OpenGL 4.1 context with no display, current on this thread while it lives. It takes a real GPU
/// if EGL offers one, and else Mesa's software renderer.
class HeadlessContext {
 public:
  /// Throws RunError, with the remedy, if there is none.
  HeadlessContext();
  HeadlessContext(const HeadlessContext&) = delete;
  HeadlessContext& operator=(const HeadlessContext&) = delete;
  ~HeadlessContext();

 private:
  bool open(void* display);
  void close();

  void* display_ = nullptr;
  void* context_ = nullptr;
};

}  // namespace warpglass
