// Parses the text of a formula into its nodes.
#pragma once

#include "compute/formula/formula.h"

namespace warpglass {

/// Reads none of the scene's files. Throws InputError with the cause and the column.
std::vector<Formula::Node> parse_formula(std::string_view text, std::span<const std::string> variables,
                                         const Definitions& definitions, Syntax syntax);

/// Throws InputError unless a scene may give a constant or a sub-formula this name.
void check_formula_name(const std::string& name);

}  // namespace warpglass
