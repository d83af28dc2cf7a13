#include "compute/microlensing/units.h"

#include <cmath>
#include <numbers>

namespace warpglass {

std::optional<PhysicalUnits> physical_units(const LensSettings& settings) {
  constexpr double metres_in_mpc = 3.0856775814914e22;
  constexpr double schwarzschild_radius_of_sun_metres = 2953.25008;
  constexpr double seconds_in_year = 31'557'600;
  const double lens = settings.lens_distance_mpc;
  const double source = settings.source_distance_mpc;
  const double between = settings.distance_between_mpc > 0 ? settings.distance_between_mpc : source - lens;
  if (lens <= 0 || source <= 0 || between <= 0) return std::nullopt;
  const double radians =
      std::sqrt(2 * schwarzschild_radius_of_sun_metres * between / (lens * source * metres_in_mpc));
  const double metres = radians * source * metres_in_mpc;
  return PhysicalUnits{radians * 648e9 / std::numbers::pi, metres,
                       metres / (1e3 * settings.speed_km_s) / seconds_in_year};
}

}  // namespace warpglass
