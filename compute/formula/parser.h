#pragma once

#include "compute/formula/formula.h"

namespace warpglass {

std::vector<Formula::Node> parse_formula(std::string_view text, std::span<const std::string> variables,
                                         const Definitions& definitions);

/// Throws InputError unless a scene may give a constant or a sub-formula this name.
void check_formula_name(const std::string& name);

}  // namespace warpglass
