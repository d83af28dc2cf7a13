#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace warpglass {

/// The scene inside a picture or a video, which is known by its first bytes and not by its name. Nothing
/// for any other kind of file. Throws InputError if it is damaged or carries no scene.
/// A PNG that `is_data` if it carries no scene gives nothing too.
std::optional<std::string> carried_text(const std::filesystem::path& path, bool is_data = false);

/// A GIF carries no scene, but says who wrote it. Throws RunError.
void mark_gif(const std::filesystem::path& path);
/// Whether it is a picture or a video that Warpglass wrote, and can make again.
bool is_own_picture(const std::filesystem::path& path);

}  // namespace warpglass
