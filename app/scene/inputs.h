// A scene inside a picture or a video names the files that it reads, each with a hash of its bytes.
#pragma once

#include "app/scene/scene.h"

namespace warpglass {

/// Nothing if the file cannot be read.
std::optional<std::string> hash_of(const std::filesystem::path& path);

/// The scene with `inputs` filled in. A file that cannot be read is left out: the run will say why.
Scene with_inputs(Scene scene);

/// Compares the files still in use with `inputs`, and empties it. A missing file is looked for in `folder`
/// too, and is otherwise an InputError. A changed one adds to the scene's notes.
void check_inputs(Scene& scene, const std::filesystem::path& folder);

}  // namespace warpglass
