#pragma once

#include <optional>

#include "compute/formula/formula.h"

namespace warpglass {

/// A product of two formulas, of which only the second uses the time, and it uses nothing else.
struct SeparatedTerm {
  Formula of_space;
  Formula of_time;
};

/// The formula as a sum of a few such terms, if its structure shows that it is one. Then its pattern in space
/// need be evaluated only once. `time` is the number of that variable.
std::optional<std::vector<SeparatedTerm>> separated(const Formula& formula, int time);

}  // namespace warpglass
