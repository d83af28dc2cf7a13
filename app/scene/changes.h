#pragma once

#include "app/scene/scene.h"

namespace warpglass {

using Changes = std::vector<std::pair<std::string, Value>>;

/// Sets a key as --set does: its keyframes go, or they would silently overrule it. Throws InputError.
void overrule(Scene& scene, const std::string& key, const Value& value, const std::string& origin = {},
              const std::filesystem::path& folder = {});

/// What turns one scene into the other, in an order that works. Throws InputError if it has other constants.
Changes changes_between(Scene from, const Scene& to);

}  // namespace warpglass
