// Angles in degrees, minutes and seconds, as astronomers and navigators write them.
#pragma once

#include <optional>
#include <string_view>

namespace warpglass {

struct Sexagesimal {
  double value = 0;  ///< In the unit of its first part.
  double degrees_in_unit =
      0;  ///< 15 if it says that it is in hours, 1 if in degrees, and 0 if it does not say.
};

/// Such as "12 30 00", "-00:30", "12h30m" or "45°30′ S". Nothing for anything else, a plain number included.
std::optional<Sexagesimal> sexagesimal_in(std::string_view cell);

}  // namespace warpglass
