// Whitens a fit's parameters with a Cholesky factorisation, and minimises χ² over the axes that are not
// shown.
#include "compute/simulations/minimise/views/confidence.h"

#include <numbers>

namespace warpglass::minimise {
namespace {

constexpr int region_side = 25;
constexpr double half_width = 6;  ///< The half-width of the whitened map, in σ.
constexpr double edge = half_width * region_side / (region_side - 1);
constexpr Rectangle whitened_extent{{-edge, edge}, {-edge, edge}};

/// Returns the columns of the covariance's Cholesky factor, with `across` and `up` taken first. A unit step
/// along any column raises χ² by `one_sigma_rise`. Only the first two columns change those two axes.
std::vector<Coordinates> whitened_axes(const FitErrors& errors, int dimension, int across, int up) {
  auto rest = errors.covariance;
  std::vector<Coordinates> columns;
  for (const int pivot : axes_starting_with({across + 1, up + 1}, dimension)) {
    Coordinates& column = columns.emplace_back();
    for (int i = 0; i < dimension; ++i)
      column[i] = rest[pivot][pivot] > 0 ? rest[i][pivot] / std::sqrt(rest[pivot][pivot]) : 0;
    for (int i = 0; i < dimension; ++i) {
      for (int k = 0; k < dimension; ++k)
        rest[i][k] = i == pivot || k == pivot ? 0 : rest[i][k] - column[i] * column[k];
    }
  }
  return columns;
}

Coordinates moved(Coordinates point, const Coordinates& direction, double distance) {
  for (int axis = 0; axis < max_dimensions; ++axis) point[axis] += distance * direction[axis];
  return point;
}

/// A parabolic line search: moves each sample along `direction` to the lowest point that it tries.
void line_search(const Problem& problem, std::span<Sample> samples, const Coordinates& direction) {
  const auto tried = [&](const auto& distance_of) {
    std::vector<Sample> trials;
    for (std::size_t i = 0; i < samples.size(); ++i) {
      Coordinates point = moved(samples[i].point, direction, distance_of(i));
      for (int axis = 0; axis < problem.dimension(); ++axis)
        point[axis] = direction[axis] != 0 ? problem.clamped(point)[axis] : point[axis];
      trials.push_back({point});
    }
    problem.sample(trials);
    return trials;
  };
  const std::vector<Sample> ahead = tried([](std::size_t /*i*/) { return 1.0; });
  const std::vector<Sample> behind = tried([](std::size_t /*i*/) { return -1.0; });
  const std::vector<Sample> lowest = tried([&](std::size_t i) {
    const double curvature = ahead[i].value + behind[i].value - 2 * samples[i].value;
    return curvature > 0 && std::isfinite(curvature) ? (behind[i].value - ahead[i].value) / (2 * curvature)
                                                     : 0;
  });
  for (std::size_t i = 0; i < samples.size(); ++i)
    samples[i] = std::ranges::min({samples[i], ahead[i], behind[i], lowest[i]}, {}, &Sample::value);
}

std::vector<float> whitened_map(const Problem& problem, const FitErrors& errors,
                                std::span<const Coordinates> axes) {
  // If there are too many data to afford this, χ² is so nearly a parabola that one can stand in for it.
  constexpr double max_data_passes = 2e4;
  const double passes = max_data_passes / static_cast<double>(problem.data->size());
  std::vector<Sample> samples;
  for (int row = 0; row < region_side; ++row) {
    for (int column = 0; column < region_side; ++column) {
      const auto [p, q] = whitened_extent.at({(column + 0.5) / region_side, (row + 0.5) / region_side});
      samples.push_back({moved(moved(errors.best.point, axes[0], p), axes[1], q),
                         errors.best.value + (p * p + q * q) * errors.one_sigma_rise});
    }
  }
  const std::span others = axes.subspan(2);
  const double passes_a_round = 3.0 * static_cast<double>(others.size());
  if (passes >= 1 + passes_a_round) problem.sample(samples);
  for (int round = 1; round <= 4 && passes >= 1 + round * passes_a_round; ++round) {
    for (const Coordinates& direction : others) line_search(problem, samples, direction);
  }
  std::vector<float> rises;
  rises.reserve(samples.size());
  for (const Sample& sample : samples)
    rises.push_back(std::isfinite(sample.value)
                        ? static_cast<float>((sample.value - errors.best.value) / errors.one_sigma_rise)
                        : NAN);
  return rises;
}

}  // namespace

ConfidenceMap::ConfidenceMap(const Problem& problem, const FitErrors& errors, int across, int up,
                             const HostField& projection)
    : errors_(&errors), projection_(projection) {
  bool is_correlated = false;
  for (int axis = 0; axis < problem.dimension(); ++axis)
    is_correlated = is_correlated || errors.sigma[axis] > 1.5 * errors.conditional_sigma[axis];
  // Only here is smoothing safe. A spline through the samples of a narrow valley would dip into false minima.
  if (!is_correlated) {
    projection_ = projection.smoothed();
    return;
  }
  const std::vector<Coordinates> axes = whitened_axes(errors, problem.dimension(), across, up);
  best_ = {errors.best.point[across], errors.best.point[up]};
  sigma_ = {axes[0][across], axes[1][up]};
  shear_ = axes[0][up];
  std::vector<float>& rises = (*errors.whitened_maps)[{across, up}];
  if (rises.empty()) rises = whitened_map(problem, errors, axes);
  whitened_ = HostField{{region_side, region_side}, whitened_extent, rises}.smoothed();
}

Point ConfidenceMap::from_whitened(Point whitened) const {
  return {best_.x + sigma_.x * whitened.x, best_.y + shear_ * whitened.x + sigma_.y * whitened.y};
}

Point ConfidenceMap::to_whitened(Point point) const {
  const double p = (point.x - best_.x) / sigma_.x;
  return {p, (point.y - best_.y - shear_ * p) / sigma_.y};
}

float ConfidenceMap::at(Point point) const {
  const bool is_mapped = !whitened_.values.empty() && whitened_.extent.contains(to_whitened(point));
  return is_mapped ? chi_squared(whitened_.at(to_whitened(point))) : projection_.at(point);
}

float ConfidenceMap::lowest_at(double x) const {
  return whitened_.values.empty() ? projection_.lowest_at(x)
                                  : chi_squared(whitened_.lowest_at(to_whitened({x, 0}).x));
}

void ConfidenceMap::add_contours(Shapes& shapes) const {
  // The chance that Δχ² of two parameters is above a level is exp(−level/2).
  for (const int sigmas : {3, 2, 1}) {
    const double level = -2 * std::log(std::erfc(sigmas / std::numbers::sqrt2));
    const auto add = [&](Point from, Point to) {
      if (from != to && projection_.extent.contains(from) && projection_.extent.contains(to))
        shapes.strokes.insert(shapes.strokes.begin(),
                              {from, to, sigmas == 3 ? Shapes::Tone::fine : Shapes::Tone::plain});
    };
    for (const auto& [from, to] :
         projection_.contour(errors_->best.value + level * errors_->one_sigma_rise)) {
      if (whitened_.values.empty() || !whitened_.extent.contains(to_whitened(from))) add(from, to);
    }
    if (whitened_.values.empty()) continue;
    for (const auto& [from, to] : whitened_.contour(level)) add(from_whitened(from), from_whitened(to));
  }
}

}  // namespace warpglass::minimise
