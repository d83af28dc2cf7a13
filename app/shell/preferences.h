// What the program remembers from one start to the next, in window.json in the state folder.
#pragma once

#include <filesystem>
#include <optional>

#include "app/scene/inputs.h"
#include "app/scene/view.h"

namespace warpglass {

struct WindowSize {
  Size size{0, 0};  ///< While it is not maximised. Zero means a size that suits the screen.
  bool maximised = false;
};

/// A missing or damaged file gives the defaults. A file that cannot be written is no error.
struct Preferences {
  static constexpr std::size_t max_recent = 10;

  static Preferences load();
  /// Loads, edits and saves them. They are read afresh, so that two windows keep each other's changes.
  static void change(const std::function<void(Preferences&)>& edit);

  WindowSize window;
  float magnification = 1;
  std::optional<Theme> theme;       ///< Nothing until the user has chosen one.
  std::vector<std::string> recent;  ///< The paths of recent files, the latest first.
};

/// Puts a file at the top of the recent ones. Built-in scenes and autosaves are left out.
void add_recent_file(const std::filesystem::path& file);

}  // namespace warpglass
