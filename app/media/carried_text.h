#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace warpglass {

/// The scene inside a picture or a video, which is known by its first bytes and not by its name. Nothing
/// for any other kind of file. Throws InputError if it is damaged or carries no scene.
std::optional<std::string> carried_text(const std::filesystem::path& path);

}  // namespace warpglass
