// Computes the bins' edges, and the margins round them within which float32 cannot decide a pair's bin.
#include "compute/simulations/astronomy/correlation/bins.h"

#include <numbers>

#include "compute/base/error.h"

namespace warpglass::correlation {

AngleBins::AngleBins(const CorrelationSettings& settings)
    : is_logarithmic_(settings.spacing == BinSpacing::logarithmic) {
  const auto [low, high] = settings.theta_degrees;
  if (is_logarithmic_ && low <= 0)
    throw InputError("theta", "log bins cannot start at 0; start higher, or set the spacing to linear");
  for (int edge = 0; edge <= settings.bins; ++edge) {
    const double fraction = 1.0 * edge / settings.bins;
    degrees_.push_back(is_logarithmic_ && edge < settings.bins ? low * std::pow(high / low, fraction)
                                                               : std::lerp(low, high, fraction));
    squared_chords_.push_back(squared_chord(degrees_.back()));
  }
}

int AngleBins::slot_of(const Direction& a, const Direction& b) const {
  const double chord =
      (a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]) + (a[2] - b[2]) * (a[2] - b[2]);
  return static_cast<int>(std::ranges::upper_bound(squared_chords_, chord) - squared_chords_.begin());
}

std::vector<SafeRange> AngleBins::safe_squared_chords() const {
  // Rounding two unit vectors to floats moves each component of their difference by up to 2⁻²⁴, and so the
  // chord by up to 1.04e-7. The arithmetic adds a few units in the last place.
  constexpr double absolute_error = 1.05e-7;
  constexpr double relative_error = 3e-7;
  std::vector<SafeRange> ranges(slots(), {-1, infinity()});
  for (std::size_t edge = 0; edge < squared_chords_.size(); ++edge) {
    const double chord = std::sqrt(squared_chords_[edge]);
    ranges[edge].to =
        static_cast<float>(std::pow(std::max(chord * (1 - relative_error) - absolute_error, 0.0), 2));
    ranges[edge + 1].from =
        chord > 0 ? static_cast<float>(std::pow(chord * (1 + relative_error) + absolute_error, 2)) : 0;
  }
  return ranges;
}

std::vector<SafeRange> AngleBins::angles() const {
  std::vector<SafeRange> ranges(slots(), {-1, infinity()});
  for (std::size_t edge = 0; edge < degrees_.size(); ++edge)
    ranges[edge].to = ranges[edge + 1].from = static_cast<float>(degrees_[edge] * std::numbers::pi / 180);
  return ranges;
}

}  // namespace warpglass::correlation
