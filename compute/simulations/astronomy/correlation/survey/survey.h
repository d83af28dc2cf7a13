// The catalogues of one run: the galaxies, and any randoms and second catalogue that its statistic needs.
#pragma once

#include "compute/simulations/astronomy/correlation/survey/kd_tree.h"
#include "compute/simulations/astronomy/correlation/survey/sky.h"

namespace warpglass::correlation {

/// A catalogue as it is read or made. Each of the last three is empty, or has a value for each direction.
struct Objects {
  std::vector<Point3> directions;
  std::vector<double> distances;
  std::vector<double> weights;
  std::vector<Point> shears;
};

/// A catalogue in the order of its tree. A position is a direction, or in 3D a direction times its distance.
struct SortedObjects {
  KdTree tree;
  std::vector<double> weights;  ///< It is empty if all are 1.
  std::vector<Point> shears;

  [[nodiscard]] int size() const { return tree.size(); }
  [[nodiscard]] Point3 position(int index) const { return tree.entries()[index].position; }
  [[nodiscard]] double weight(int index) const { return weights.empty() ? 1 : weights[index]; }
};

enum class Role : std::uint8_t { galaxies, randoms, other };
inline constexpr std::array all_roles{Role::galaxies, Role::randoms, Role::other};

struct Survey {
  /// Reads each catalogue from the scene's file, or else makes it. Throws InputError.
  Survey(const Device& device, CorrelationSettings run_settings);

  [[nodiscard]] const SortedObjects& operator[](Role role) const {
    return catalogues.at(static_cast<std::size_t>(role));
  }

  CorrelationSettings settings;
  std::array<SortedObjects, 3> catalogues;  ///< One that the statistic does not use is empty.
  /// The number of jackknife regions. They have equal numbers of randoms, or of galaxies if there are none.
  int regions = 1;
  double max_distance = 1;    ///< No position is further than this from the observer.
  std::string distance_unit;  ///< It is empty if the catalogue does not say.
  /// If the randoms that were made do not follow the survey's mask, this says so, and there is no estimate.
  std::string lack_of_randoms;
  double clusters_per_steradian = 0;  ///< Zero unless the galaxies are a mock.
  std::vector<std::string> notes;
  std::vector<InputReport> inputs;
};

/// The comoving distance at each redshift, in Mpc/h, in a flat universe of matter and a cosmological
/// constant.
std::vector<double> comoving_distances(std::span<const double> redshifts, double omega_matter);

}  // namespace warpglass::correlation
