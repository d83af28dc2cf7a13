// Computes the bins' edges, and the margins round them within which float32 cannot decide a pair's bin.
#include "compute/simulations/astronomy/correlation/pairs/bins.h"

#include "compute/base/error.h"

namespace warpglass::correlation {

Bins::Bins(std::vector<double> edges, bool is_on_sky, bool is_logarithmic)
    : is_logarithmic_(is_logarithmic), edges_(std::move(edges)) {
  for (const double edge : edges_) squared_edges_.push_back(std::pow(is_on_sky ? chord_of(edge) : edge, 2));
}

Bins Bins::of(const CorrelationSettings& settings) {
  const bool is_logarithmic = settings.spacing == BinSpacing::logarithmic;
  const auto [low, high] = settings.is_in_3d() ? settings.r : settings.theta_degrees;
  if (is_logarithmic && low <= 0)
    throw InputError(settings.is_in_3d() ? "r" : "theta",
                     "log bins cannot start at 0; start higher, or set the spacing to linear");
  std::vector<double> edges;
  for (int edge = 0; edge <= settings.bins; ++edge) {
    const double fraction = 1.0 * edge / settings.bins;
    edges.push_back(is_logarithmic && edge < settings.bins ? low * std::pow(high / low, fraction)
                                                           : std::lerp(low, high, fraction));
  }
  return {std::move(edges), !settings.is_in_3d(), is_logarithmic};
}

std::vector<SafeRange> Bins::safe_ranges(double unit, double margin) const {
  std::vector<SafeRange> ranges(count() + 2, {-1, infinity()});
  for (std::size_t edge = 0; edge < squared_edges_.size(); ++edge) {
    // No two points are more than 2 apart, so a larger edge need not overflow a float.
    const double length = std::min(std::sqrt(squared_edges_[edge]) / unit, 4.0);
    const double error = rounding_of(length) + margin;
    ranges[edge].to = static_cast<float>(std::pow(std::max(length - error, 0.0), 2));
    ranges[edge + 1].from = length > 0 ? static_cast<float>(std::pow(length + error, 2)) : 0;
  }
  return ranges;
}

std::vector<SafeRange> Bins::angles() const {
  std::vector<SafeRange> ranges(count() + 2, {-1, infinity()});
  for (std::size_t edge = 0; edge < edges_.size(); ++edge)
    ranges[edge].to = ranges[edge + 1].from = static_cast<float>(edges_[edge] * degree);
  return ranges;
}

}  // namespace warpglass::correlation
