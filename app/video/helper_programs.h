// Finds the programs that Warpglass runs as children: ffmpeg, and Poppler's.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace warpglass {

/// Looks in the environment that Warpglass was built in, then beside Warpglass, where a package has its own,
/// and only then on the PATH. A machine's own copy may be old, or lack an encoder.
std::optional<std::filesystem::path> find_helper_program(std::string_view name);

/// True for a file that this user may execute.
bool is_program(const std::filesystem::path& path);

}  // namespace warpglass
