// Separation of variables: rewrites a formula of space and time as a sum of products f(x, y) · g(t).
#pragma once

#include <optional>

#include "compute/formula/formula.h"

namespace warpglass {

/// A product of two formulas. The first does not use the time, and the second uses only the time.
struct SeparatedTerm {
  Formula of_space;
  Formula of_time;
};

/// Returns the formula as a sum of a few such terms, if its structure shows that it is one. Its pattern in
/// space then needs evaluating only once. `time` is the number of the time variable.
std::optional<std::vector<SeparatedTerm>> separated(const Formula& formula, int time);

}  // namespace warpglass
