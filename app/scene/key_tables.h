// Describes scene keys for people: in `warpglass list`, and in the parameter reference.
#pragma once

#include "compute/core/parameter.h"

namespace warpglass {

/// The keys that every scene has, named as --set takes them.
std::vector<Parameter> common_keys();

/// What a key takes, in a few words: its kind or its choices, its unit and its range.
std::vector<std::string> facts_of(const Parameter& key);

/// The text of docs/parameters.md.
std::string parameter_reference();

}  // namespace warpglass
