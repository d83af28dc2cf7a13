// Draws the mock's galaxies, lenses and detections from counter-based random numbers.
#include "compute/simulations/astronomy/correlation/survey/mock.h"

#include "compute/base/error.h"
#include "compute/device/cpu/loops.h"
#include "compute/device/random_kernels.h"

namespace warpglass::correlation {
namespace {

/// The ratio of the largest cluster's σ to the smallest's.
constexpr double size_ratio = 30;
constexpr std::size_t max_lenses = 2000;

/// A lens has a Gaussian potential, whose width is the size of the largest cluster. Its tangential shear is
/// then this, at `x` of those widths from its centre.
double tangential_shear(double x) { return 0.05 * x * x * std::exp(-x * x / 2); }

}  // namespace

Mock::Mock(const CorrelationSettings& settings, const Footprint& footprint)
    : settings_(settings),
      footprint_(footprint),
      clusters_(static_cast<std::size_t>(
          std::max(std::round(settings.galaxies * settings.clustered / settings.members), 1.0))) {}

Point Mock::gaussian(std::size_t number, unsigned stream) const {
  return {std::sqrt(-2 * std::log(random(number, stream))),
          2 * std::numbers::pi * random(number, stream + 1)};
}

// A galaxy that falls outside the survey is drawn again.
Objects Mock::galaxies() const {
  Objects made;
  for (std::size_t attempt = 0; std::ssize(made.directions) < settings_.galaxies; ++attempt) {
    if (attempt > 1000 && attempt > 100 * made.directions.size())
      throw InputError("cluster_size", "the clusters are far larger than the footprint");
    const std::size_t cluster = random_bits(settings_.seed, static_cast<unsigned>(attempt), 2) % clusters_;
    const double sigma = settings_.cluster_degrees * degree * std::pow(size_ratio, -random(cluster, 3));
    const bool is_member = random(attempt, 4) < settings_.clustered;
    const Point offset = gaussian(attempt, 7);
    const Point3 direction = is_member ? offset_direction(centre_of(cluster), sigma * offset.x, offset.y)
                                       : footprint_.at(random(attempt, 7), random(attempt, 8));
    // The stripes are 5° apart.
    const double completeness =
        1 - settings_.missing * std::pow(std::sin(36 * std::asin(std::clamp(direction.z, -1.0, 1.0))), 2);
    if (!footprint_.contains(direction) || random(attempt, 19) > completeness) continue;
    if (settings_.is_in_3d()) {
      const Point along = gaussian(attempt, 10);
      const double distance = is_member ? uniform_in_depth(settings_.distances, random(cluster, 12)) *
                                              (1 + settings_.stretch * sigma * along.x * std::cos(along.y))
                                        : uniform_in_depth(settings_.distances, random(attempt, 10));
      if (!settings_.distances.contains(distance)) continue;
      made.distances.push_back(distance);
    }
    made.directions.push_back(direction);
    if (settings_.missing > 0 && settings_.uses_weights()) made.weights.push_back(1 / completeness);
  }
  if (settings_.uses_shears()) made.shears = shears_at(made.directions);
  return made;
}

Objects Mock::cluster_centres() const {
  Objects centres;
  for (std::size_t cluster = 0; cluster < std::min(clusters_, max_lenses); ++cluster)
    centres.directions.push_back(centre_of(cluster));
  return centres;
}

std::vector<Point> Mock::shears_at(std::span<const Point3> directions) const {
  std::vector<KdTree::Entry> centres;
  for (const Point3 centre : cluster_centres().directions) centres.push_back({centre});
  const KdTree lenses(std::move(centres), 1);
  const double width = settings_.cluster_degrees * degree;
  std::vector<Point> shears(directions.size());
  cpu::parallel_for(directions.size(), 1024, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const Compass compass(sky_position_of(directions[i]));
      const Point noise = gaussian(i, 13);
      Point& shear = shears[i] = {settings_.shape_noise * noise.x * std::cos(noise.y),
                                  settings_.shape_noise * noise.x * std::sin(noise.y)};
      lenses.for_each_within(directions[i], 5 * width, 0, [&](int lens, double squared) {
        const Point3 centre = lenses.entries()[lens].position;
        const Point to{dot(centre, compass.west), dot(centre, compass.north)};
        const double size =
            tangential_shear(std::sqrt(squared) / width) / std::max(to.x * to.x + to.y * to.y, 1e-300);
        shear = {shear.x - size * (to.x * to.x - to.y * to.y), shear.y - size * 2 * to.x * to.y};
      });
    }
  });
  return shears;
}

Objects Mock::detections_of(const Objects& galaxies) const {
  constexpr double position_error = 0.4 / 3600 * degree;
  Objects detections;
  for (std::size_t i = 0; i < galaxies.directions.size(); i += 2) {
    const Point offset = gaussian(i, 15);
    detections.directions.push_back(
        offset_direction(galaxies.directions[i], position_error * offset.x, offset.y));
    if (i % 6 == 0) detections.directions.push_back(footprint_.at(random(i, 17), random(i, 18)));
  }
  return detections;
}

double uniform_in_depth(Interval distances, double random) {
  return std::cbrt(std::lerp(std::pow(distances.low, 3), std::pow(distances.high, 3), random));
}

// The separation of two members of a cluster is a Gaussian of σ√2. Such pairs are the excess over those that
// chance gives.
double expected_correlation(const Survey& survey, Interval degrees) {
  constexpr int sizes = 64;
  double fraction_in_bin = 0;
  for (int i = 0; i < sizes; ++i) {
    const double sigma = survey.settings.cluster_degrees * std::pow(size_ratio, -(i + 0.5) / sizes);
    fraction_in_bin +=
        (std::exp(-std::pow(degrees.low / sigma / 2, 2)) - std::exp(-std::pow(degrees.high / sigma / 2, 2))) /
        sizes;
  }
  const double ring =
      std::numbers::pi * (std::pow(chord_of(degrees.high), 2) - std::pow(chord_of(degrees.low), 2));
  return std::pow(survey.settings.clustered, 2) * fraction_in_bin / ring / survey.clusters_per_steradian;
}

double expected_tangential_shear(const Survey& survey, Interval degrees) {
  constexpr int rings = 32;
  double sum = 0;
  for (int ring = 0; ring < rings; ++ring) {
    const double angle = degrees.at((ring + 0.5) / rings);
    sum += angle * tangential_shear(angle / survey.settings.cluster_degrees);
  }
  return sum / (rings * degrees.at(0.5));
}

}  // namespace warpglass::correlation
