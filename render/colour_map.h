// Colour maps, and the scale that takes a value to a colour.
#pragma once

#include <glm/vec3.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "compute/base/geometry.h"

namespace warpglass {

/// A ramp whose lightness changes at a steady rate, so that equal steps in value look equal. A diverging
/// one does so on each side of its middle.
struct ColourMap {
  std::string name;
  bool diverging = false;
  std::vector<glm::vec3> colours;  ///< sRGB, evenly spaced.

  [[nodiscard]] glm::vec3 at(double fraction) const;
};

const std::vector<ColourMap>& colour_maps();
const ColourMap& colour_map(std::string_view name);

/// Perceived lightness from 0 to 1, in the Oklab space.
float lightness(glm::vec3 srgb);

/// From a field's values to colours.
struct ColourScale {
  const ColourMap* map = nullptr;
  Interval range;  ///< Not empty; and positive, if logarithmic.
  bool logarithmic = false;
  bool is_banded = false;  ///< Only whole numbers occur, so each has a band of the colour bar.

  [[nodiscard]] double fraction_of(double value) const;
  bool operator==(const ColourScale&) const = default;
};

}  // namespace warpglass
