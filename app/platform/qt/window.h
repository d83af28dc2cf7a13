// With window_system.h, the only door into Qt.
#pragma once

#include <filesystem>
#include <functional>

#include "app/engine/session/session.h"

namespace warpglass {

struct WindowOptions {
  Size size{0, 0};  ///< Zero: one that suits the screen.
  bool interop = true;
  std::filesystem::path report;
  std::filesystem::path recordings;  ///< Empty: the usual place.
  std::function<bool()> should_close;
};

/// Returns when the window is closed. A WindowSystem must be open.
void run_window(Session& session, const WindowOptions& options);

}  // namespace warpglass
