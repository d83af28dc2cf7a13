#pragma once

#include <filesystem>

#include "render/canvas.h"

namespace warpglass {

/// Throws RunError.
void write_png(const std::filesystem::path& path, const Image& image);

}  // namespace warpglass
