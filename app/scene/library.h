// Finding a scene by its name: among those built in, in a file, or carried by a picture or a video.
#pragma once

#include "app/scene/scene.h"

namespace warpglass {

/// What the window shows when no scene is named.
inline const std::string opening_scene = "shallow-water/dam-break";

/// The last line of the scene in a recording that is still under way. Its take is then the TOML file beside
/// it.
inline const std::string take_is_beside = "# The take is in the file beside this one.\n";

/// In the registry's order of simulations, and then the exercises.
const std::vector<Scene>& built_in_scenes();
/// Throws InputError.
Scene built_in_scene(const std::string& name);

/// Whether a simulation can open that kind of file by itself, as it can terrain.
bool is_data_file(const std::filesystem::path& path);

/// The simulation that opens a data file, or null. Of those that list its extension, one that recognises it
/// comes first, and one that has no such test next. Failing those, any will do, and will say what is wrong.
const SimulationType* reader_of(const std::filesystem::path& path,
                                std::span<const SimulationType* const> types);

/// The parameters that files set when they are dropped on a scene, one after another. There are none if the
/// scene takes none of them, or one is a picture that carries a scene of its own. Throws InputError.
Values dropped_parameters(const Scene& scene, std::span<const std::string> files);

/// A built-in name, a TOML file, a picture or video, or a simulation's name for its defaults; changed by
/// KEY=VALUE assignments as --set gives them. Throws InputError.
Scene load_scene(const std::string& name, std::span<const std::string> assignments = {});

/// Throws InputError.
void apply_assignments(Scene& scene, std::span<const std::string> assignments);

}  // namespace warpglass
