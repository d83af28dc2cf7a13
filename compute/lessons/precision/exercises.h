#pragma once

#include <array>

#include "compute/lessons/exercise.h"

namespace warpglass::lessons {

enum class Function : std::uint8_t { sine, exponential, logarithm };
enum class Arithmetic : std::uint8_t { full_double, single, native };
inline constexpr std::array arithmetic_names{"double", "single", "native"};
inline constexpr std::array angle_ranges{1, 10, 100, 1000, 10'000, 100'000};

/// About how many instructions a call takes, on the units of that arithmetic.
int instructions_of(Function function, Arithmetic arithmetic);

const Exercise& function_exercise(Function function);
const Exercise& range_exercise();

}  // namespace warpglass::lessons
