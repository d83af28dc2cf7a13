// Reads the scene that is embedded in a picture or a video, and recognises the files that Warpglass wrote.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace warpglass {

/// The scene inside a picture or a video. The format is recognised by the file's first bytes, not by its
/// name. Returns nothing for any other kind of file. Throws InputError if the file is damaged or carries no
/// scene. With `picture_may_be_data`, a PNG or JPEG with no scene returns nothing instead.
std::optional<std::string> carried_text(const std::filesystem::path& path, bool picture_may_be_data = false);

/// A GIF carries no scene, so this appends a comment that says Warpglass wrote it. Throws RunError.
void mark_gif(const std::filesystem::path& path);
/// Whether the file is a picture or a video that Warpglass wrote, and so can make again.
bool is_own_picture(const std::filesystem::path& path);

}  // namespace warpglass
