// Scenes as TOML. docs/scenes.md describes the format.
#pragma once

#include "app/scene/scene.h"

namespace warpglass {

/// `name` stands for the file in errors, and `folder` is where its relative paths start. Throws InputError.
Scene parse_scene(const std::string& text, const std::string& name, const std::filesystem::path& folder);

std::string toml_line(std::string_view key, const Value& value);

/// The whole scene, defaults included. Files near `folder`, if one is given, get relative paths.
std::string scene_text(Scene scene, const std::filesystem::path& folder = {});
std::string scene_json(const Scene& scene);

/// Throws RunError, leaving any old file whole.
void save_scene(const Scene& scene, const std::filesystem::path& path);

/// Typed text as a TOML value, or else as a string.
Value parse_value(const std::string& text);

}  // namespace warpglass
