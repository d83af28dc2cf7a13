// The only door into Qt.
#pragma once

#include <filesystem>
#include <functional>

#include "app/engine/workbench.h"

namespace warpglass {

struct WindowOptions {
  Size size{0, 0};  ///< Zero: one that suits the screen.
  bool interop = true;
  std::filesystem::path report;
  std::filesystem::path recordings;  ///< Empty: the usual place.
  std::function<bool()> should_close;
};

/// The display that a window would open on. Throws RunError, with a command to try instead, if there is none.
std::string require_display();

/// Returns when the window is closed.
void run_window(Workbench& workbench, const WindowOptions& options);

}  // namespace warpglass
