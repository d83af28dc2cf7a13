// The power laws of each mass function, their moments, and the inverse of their cumulative distribution.
#include "compute/simulations/astronomy/microlensing/lens/mass_distribution.h"

#include <cmath>

namespace warpglass::microlensing {
namespace {

/// dN/dm = scale · m^slope.
struct PowerLaw {
  Interval masses;
  double slope;
  double scale = 1;
};

std::vector<PowerLaw> power_laws_of(MassFunction function) {
  // Kroupa (2001). The scales make the pieces meet.
  if (function == MassFunction::kroupa)
    return {{{0, 0.08}, -0.3, 1 / 0.08}, {{0.08, 0.5}, -1.3}, {{0.5, unlimited}, -2.3, 0.5}};
  return {{{0, unlimited}, function == MassFunction::salpeter ? -2.35 : 0}};
}

}  // namespace

MassDistribution::MassDistribution(const LensSettings& settings)
    : mean_(settings.mass), weighted_mean_(settings.mass) {
  if (settings.masses == MassFunction::equal) return;
  double number = 0;
  double mass = 0;
  double mass_squared = 0;
  for (const PowerLaw& law : power_laws_of(settings.masses)) {
    const Interval span{std::max(law.masses.low, settings.mass_range.low),
                        std::min(law.masses.high, settings.mass_range.high)};
    if (span.empty()) continue;
    const auto integral = [&](double power) {
      return law.scale * (std::pow(span.high, power) - std::pow(span.low, power)) / power;
    };
    pieces_.push_back({span, law.slope + 1, integral(law.slope + 1)});
    number += pieces_.back().fraction;
    mass += integral(law.slope + 2);
    mass_squared += integral(law.slope + 3);
  }
  for (Piece& piece : pieces_) piece.fraction /= number;
  mean_ = mass / number;
  weighted_mean_ = mass_squared / mass;
}

double MassDistribution::at(double fraction) const {
  for (const Piece& piece : pieces_) {
    if (fraction < piece.fraction || &piece == &pieces_.back()) {
      const Interval raised{std::pow(piece.masses.low, piece.power),
                            std::pow(piece.masses.high, piece.power)};
      return std::pow(raised.at(std::min(fraction / piece.fraction, 1.0)), 1 / piece.power);
    }
    fraction -= piece.fraction;
  }
  return mean_;
}

double typical_deflection(const LensSettings& settings) {
  return std::sqrt(settings.kappa * (1 - settings.smooth) * MassDistribution(settings).weighted_mean());
}

}  // namespace warpglass::microlensing
