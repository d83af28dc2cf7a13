// Scenes as TOML. docs/scenes.md describes the format.
#pragma once

#include "app/scene/scene.h"

namespace warpglass {

/// `name` stands for the file in errors, and `folder` is where its relative paths start. Throws InputError.
Scene parse_scene(const std::string& text, const std::string& name, const std::filesystem::path& folder);

// Pieces of TOML, which the writers of scenes and lectures share.
std::string toml_line(std::string_view key, const Value& value);
/// A long list gets a line for each row.
std::string rows_literal(const Value& value);
std::string constant_literal(const Constant& constant);
std::string file_literal(const DataFile& file);
/// The file's path. It is relative if the file is in the folder's tree or beside it, so that the two can be
/// moved together.
std::string path_from(const std::filesystem::path& folder, const std::string& file);

/// The whole scene, defaults included. Files near `folder`, if one is given, get relative paths.
std::string scene_text(Scene scene, const std::filesystem::path& folder = {});
std::string scene_json(const Scene& scene);

/// Throws RunError, leaving any old file whole.
void save_scene(const Scene& scene, const std::filesystem::path& path);

/// The text of a scene file in `folder`, with what differs between `before` and `after` changed, and all else
/// as it was written. Throws InputError if it is no scene any more, or cannot be so changed.
std::string edited_text(std::string text, const std::string& name, const std::filesystem::path& folder,
                        const Scene& before, const Scene& after);

/// Reads what the user typed as a TOML value, or else as a string.
Value parse_value(const std::string& text);

}  // namespace warpglass
