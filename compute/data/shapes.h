// Dots, lines and labels that a simulation lays over its pictures.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compute/base/geometry.h"

namespace warpglass {

/// Positions are in world coordinates. On a 2D field z is ignored, and the marks follow its surface.
struct Shapes {
  enum class Tone : std::uint8_t { plain, faint, fine, accent, guide, blue, green };
  struct Stroke {
    Point from;
    Point to;  ///< Equal to `from` for a dot.
    Tone tone = Tone::plain;
    double from_z = 0;
    double to_z = 0;

    [[nodiscard]] bool is_dot() const { return from == to && from_z == to_z; }
  };
  struct Label {
    Point at;
    std::string text;
    double z = 0;
  };

  std::vector<Stroke> strokes;
  std::vector<Label> labels;
};

}  // namespace warpglass
