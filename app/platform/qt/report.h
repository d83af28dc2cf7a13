#pragma once

#include <filesystem>

#include "app/ui/composer.h"

namespace warpglass {

/// The window's state as JSON, with each control's place in screen pixels: all that a script needs to
/// drive it. `corner` is where the frame lies on the screen.
void write_report(const std::filesystem::path& path, const AppState& app_state, const Composer& composer,
                  const Screen& screen, Point corner);

}  // namespace warpglass
