#include "compute/simulations/minimise/views/confidence.h"

#include <numbers>

namespace warpglass::minimise {
namespace {

constexpr int region_side = 25;
constexpr double reach = 6;  ///< In σ.
constexpr double edge = reach * region_side / (region_side - 1);
constexpr Rectangle white_extent{{-edge, edge}, {-edge, edge}};

/// The columns of the covariance's Cholesky factor, with those two axes taken first. A step of one along any
/// of them raises χ² by one unit; and all but the first two leave those axes alone.
std::vector<Coordinates> white_axes(const FitErrors& errors, int dimension, int across, int up) {
  auto rest = errors.covariance;
  std::vector<Coordinates> columns;
  for (const int pivot : axes_led_by({across + 1, up + 1}, dimension)) {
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

/// Takes each sample to the lowest point of a parabola along `direction`, if that is lower.
void descend(const Problem& problem, std::span<Sample> samples, const Coordinates& direction) {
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

std::vector<float> white_map(const Problem& problem, const FitErrors& errors,
                             std::span<const Coordinates> axes) {
  // With so many data that this cannot be afforded, χ² is as good as a bowl.
  constexpr double max_data_passes = 2e4;
  const double passes = max_data_passes / static_cast<double>(problem.data->size());
  std::vector<Sample> samples;
  for (int row = 0; row < region_side; ++row) {
    for (int column = 0; column < region_side; ++column) {
      const auto [p, q] = white_extent.at({(column + 0.5) / region_side, (row + 0.5) / region_side});
      samples.push_back({moved(moved(errors.best.point, axes[0], p), axes[1], q),
                         errors.best.value + (p * p + q * q) * errors.unit});
    }
  }
  const std::span others = axes.subspan(2);
  const double passes_a_round = 3.0 * static_cast<double>(others.size());
  if (passes >= 1 + passes_a_round) problem.sample(samples);
  for (int round = 1; round <= 4 && passes >= 1 + round * passes_a_round; ++round) {
    for (const Coordinates& direction : others) descend(problem, samples, direction);
  }
  std::vector<float> rises;
  rises.reserve(samples.size());
  for (const Sample& sample : samples)
    rises.push_back(std::isfinite(sample.value)
                        ? static_cast<float>((sample.value - errors.best.value) / errors.unit)
                        : NAN);
  return rises;
}

}  // namespace

Confidence::Confidence(const Problem& problem, const FitErrors& errors, int across, int up,
                       const Sheet& swept)
    : errors_(&errors), swept_(swept) {
  bool is_correlated = false;
  for (int axis = 0; axis < problem.dimension(); ++axis)
    is_correlated = is_correlated || errors.sigma[axis] > 1.5 * errors.sigma_alone[axis];
  // A smooth curve through the samples of a narrow valley would dip into false hollows.
  if (!is_correlated) {
    swept_ = swept.smoothed();
    return;
  }
  const std::vector<Coordinates> axes = white_axes(errors, problem.dimension(), across, up);
  best_ = {errors.best.point[across], errors.best.point[up]};
  sigma_ = {axes[0][across], axes[1][up]};
  lean_ = axes[0][up];
  std::vector<float>& rises = (*errors.maps)[{across, up}];
  if (rises.empty()) rises = white_map(problem, errors, axes);
  white_ = Sheet{{region_side, region_side}, white_extent, rises}.smoothed();
}

Point Confidence::from_white(Point white) const {
  return {best_.x + sigma_.x * white.x, best_.y + lean_ * white.x + sigma_.y * white.y};
}

Point Confidence::to_white(Point point) const {
  const double p = (point.x - best_.x) / sigma_.x;
  return {p, (point.y - best_.y - lean_ * p) / sigma_.y};
}

float Confidence::at(Point point) const {
  const bool is_mapped = !white_.values.empty() && white_.extent.contains(to_white(point));
  return is_mapped ? chi_squared(white_.at(to_white(point))) : swept_.at(point);
}

float Confidence::lowest_at(double x) const {
  return white_.values.empty() ? swept_.lowest_at(x) : chi_squared(white_.lowest_at(to_white({x, 0}).x));
}

void Confidence::add_contours(Shapes& shapes) const {
  // The chance that Δχ² of two parameters is above a level is exp(−level/2).
  for (const int sigmas : {3, 2, 1}) {
    const double level = -2 * std::log(std::erfc(sigmas / std::numbers::sqrt2));
    const auto add = [&](Point from, Point to) {
      if (from != to && swept_.extent.contains(from) && swept_.extent.contains(to))
        shapes.strokes.insert(shapes.strokes.begin(),
                              {from, to, sigmas == 3 ? Shapes::Tone::fine : Shapes::Tone::plain});
    };
    for (const auto& [from, to] : swept_.contour(errors_->best.value + level * errors_->unit)) {
      if (white_.values.empty() || !white_.extent.contains(to_white(from))) add(from, to);
    }
    if (white_.values.empty()) continue;
    for (const auto& [from, to] : white_.contour(level)) add(from_white(from), from_white(to));
  }
}

}  // namespace warpglass::minimise
