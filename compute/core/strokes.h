// Brush strokes that are kept in a scene, as the rows of a parameter. So they are saved, and can be undone.
#pragma once

#include "compute/core/simulation.h"

namespace warpglass {

/// A line with round ends, in world coordinates. A negative radius erases.
struct BrushStroke {
  Point from;
  Point to;
  double radius = 0;
  bool operator==(const BrushStroke&) const = default;
};

inline constexpr std::size_t max_strokes = 50'000;

/// `help` says what the strokes paint.
Parameter strokes_parameter(std::string name, std::string label, const std::string& help);

/// Reads the parameter `key`. Throws InputError, also for a number beyond ± `limit`.
std::vector<BrushStroke> strokes_of(const std::string& key, const Rows& rows, const Definitions& definitions,
                                    double limit);

/// What a drag tool returns to add its path to the parameter `key`, with a brush of that radius.
Values with_stroke(const std::string& key, const Drag& drag, double radius);

}  // namespace warpglass
