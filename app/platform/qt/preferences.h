#pragma once

#include <filesystem>
#include <optional>

#include "app/scene/inputs.h"
#include "app/scene/view.h"

namespace warpglass {

/// What lasts from one start to the next. A file that is missing or damaged gives the defaults, and one that
/// cannot be written is done without.
struct Preferences {
  static constexpr std::size_t max_recent = 10;

  static Preferences load();
  /// Reads them afresh first, so that two windows keep each other's changes.
  static void change(const std::function<void(Preferences&)>& edit);

  void note_recent(const std::filesystem::path& file);

  Size size{0, 0};  ///< Zero: one that suits the screen.
  bool maximised = false;
  float magnification = 1;
  std::optional<Theme> theme;       ///< Once the user has chosen one.
  std::vector<std::string> recent;  ///< The latest first.
};

}  // namespace warpglass
