#pragma once

#include <string>
#include <string_view>

namespace warpglass {

// Compiled programs, in the user's cache folder. `recipe` is all that went into one: its text, its options,
// the device and the driver's version. A cache that cannot be read or written only costs time.

/// Empty if there is none, or if its file is damaged: a driver may crash on a damaged one.
std::string find_binary(std::string_view recipe);
void keep_binary(std::string_view recipe, std::string_view binary);

}  // namespace warpglass
