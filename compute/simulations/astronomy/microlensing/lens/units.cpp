// Finds the angular-diameter distances, from redshifts if need be, and from them the Einstein radius.
#include "compute/simulations/astronomy/microlensing/lens/units.h"

#include <cmath>
#include <numbers>

namespace warpglass::microlensing {
namespace {

/// The comoving distance in a flat universe of matter and a cosmological constant, by Simpson's rule in ln(1
/// + z).
double comoving_mpc(const LensSettings& settings, double redshift) {
  constexpr double light_km_s = 299'792.458;
  constexpr int steps = 256;
  const double step = std::log1p(redshift) / steps;
  double sum = 0;
  for (int i = 0; i <= steps; ++i) {
    const double expansion = std::exp(i * step);
    sum += (i == 0 || i == steps ? 1 : 2 + 2 * (i % 2)) * expansion /
           std::sqrt(settings.omega_matter * std::pow(expansion, 3) + 1 - settings.omega_matter);
  }
  return light_km_s / settings.hubble_km_s_mpc * sum * step / 3;
}

bool has_redshifts(const LensSettings& settings) {
  return settings.lens_redshift > 0 || settings.source_redshift > 0;
}

}  // namespace

std::string missing_distance(const LensSettings& settings) {
  // Angular-diameter distances do not add: their difference is out by about the lens's redshift.
  constexpr double nearby_mpc = 40;
  const double lens = settings.lens_distance_mpc;
  const double source = settings.source_distance_mpc;
  if (has_redshifts(settings)) {
    return settings.lens_redshift > 0 && settings.source_redshift > settings.lens_redshift
               ? ""
               : "Physical units need a lens_redshift above 0, and a source_redshift above that";
  }
  if (lens == 0 || source == 0)
    return lens == source ? "" : "Physical units need both lens_distance and source_distance";
  return settings.distance_between_mpc > 0 || (lens <= nearby_mpc && source > lens)
             ? ""
             : "These two distances do not fix the one between lens and source. For physical units, give "
               "distance_between too, or lens_redshift and source_redshift";
}

std::optional<PhysicalUnits> physical_units(const LensSettings& settings) {
  constexpr double metres_in_mpc = 3.0856775814914e22;
  constexpr double schwarzschild_radius_of_sun_metres = 2953.25008;
  constexpr double seconds_in_year = 31'557'600;
  double lens = settings.lens_distance_mpc;
  double source = settings.source_distance_mpc;
  double between = settings.distance_between_mpc > 0 ? settings.distance_between_mpc : source - lens;
  if (has_redshifts(settings)) {
    const double to_lens = comoving_mpc(settings, settings.lens_redshift);
    const double to_source = comoving_mpc(settings, settings.source_redshift);
    lens = to_lens / (1 + settings.lens_redshift);
    source = to_source / (1 + settings.source_redshift);
    between = (to_source - to_lens) / (1 + settings.source_redshift);
  }
  if (lens == 0 || !missing_distance(settings).empty()) return std::nullopt;
  const double radians =
      std::sqrt(2 * schwarzschild_radius_of_sun_metres * between / (lens * source * metres_in_mpc));
  const double metres = radians * source * metres_in_mpc;
  return PhysicalUnits{radians * 648e9 / std::numbers::pi,
                       metres,
                       metres / (1e3 * settings.speed_km_s) / seconds_in_year,
                       lens,
                       source,
                       between};
}

}  // namespace warpglass::microlensing
