// A made-up survey of clustered galaxies, whose statistics are known.
#pragma once

#include "compute/simulations/astronomy/correlation/survey/survey.h"

namespace warpglass::correlation {

/// Each clustered galaxy picks a cluster, and is scattered about it by a Gaussian. The first few thousand
/// clusters are also lenses, which shear all the galaxies round them.
class Mock {
 public:
  Mock(const CorrelationSettings& settings, const Footprint& footprint);

  [[nodiscard]] double clusters_per_steradian() const {
    return static_cast<double>(clusters_) / footprint_.steradians();
  }
  /// They have distances or shears if the statistic needs those. Throws InputError.
  [[nodiscard]] Objects galaxies() const;
  /// The centres of the clusters that are lenses.
  [[nodiscard]] Objects cluster_centres() const;
  /// Half of the galaxies, each a little out of place, and a third as many strays.
  [[nodiscard]] Objects detections_of(const Objects& galaxies) const;

 private:
  [[nodiscard]] double random(std::size_t number, unsigned stream) const {
    return uniform_random(settings_.seed, number, stream);
  }
  /// A pair of independent Gaussians, as a distance and a bearing.
  [[nodiscard]] Point gaussian(std::size_t number, unsigned stream) const;
  [[nodiscard]] Point3 centre_of(std::size_t cluster) const {
    return footprint_.at(random(cluster, 5), random(cluster, 6));
  }
  [[nodiscard]] std::vector<Point> shears_at(std::span<const Point3> directions) const;

  CorrelationSettings settings_;
  Footprint footprint_;
  std::size_t clusters_;
};

/// Maps a uniform random number to a distance that is uniform in volume.
double uniform_in_depth(Interval distances, double random);

/// The mean of a mock's w(θ) over a bin, on a flat sky.
double expected_correlation(const Survey& survey, Interval degrees);
/// The mean over a bin of the tangential shear that one of a mock's lenses gives.
double expected_tangential_shear(const Survey& survey, Interval degrees);

}  // namespace warpglass::correlation
