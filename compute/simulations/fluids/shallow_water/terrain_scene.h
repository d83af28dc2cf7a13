#pragma once

#include "compute/base/value.h"

namespace warpglass::shallow_water {

/// A scene that floods a terrain file's low ground and rains on the rest. Throws InputError.
std::string scene_for_terrain(const std::string& path, const Values& given);

}  // namespace warpglass::shallow_water
