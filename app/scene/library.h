#pragma once

#include "app/scene/scene.h"

namespace warpglass {

inline const std::string opening_scene = "shallow-water/dam-break";

/// In the catalogue's order of simulations.
const std::vector<Scene>& built_in_scenes();
/// Throws InputError.
Scene built_in_scene(const std::string& name);

/// A built-in name, a TOML file, or a simulation's name for its defaults; changed by KEY=VALUE
/// assignments as --set gives them. Throws InputError.
Scene load_scene(const std::string& name, std::span<const std::string> assignments = {});

/// Throws InputError.
void apply_assignments(Scene& scene, std::span<const std::string> assignments);

}  // namespace warpglass
