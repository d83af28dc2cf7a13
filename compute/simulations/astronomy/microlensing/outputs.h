#pragma once

#include "compute/simulations/astronomy/microlensing/exposure.h"
#include "compute/simulations/astronomy/microlensing/image_plane.h"

namespace warpglass::microlensing {

/// A snapshot's `details`.
struct LensMoment {
  LensSettings settings;
  Stars stars;
  std::size_t own_stars = 0;  ///< Those before the added ones.
  bool is_random = false;
  double time = 0;
  double fraction_done = 0;
  std::vector<Point> track;  ///< Its two ends, or nothing.

  /// Over all fields of such stars: 1/|(1 − κ)² − γ²|. Nothing for listed stars, or if it is infinite.
  [[nodiscard]] std::optional<double> expected_magnification() const;
  /// So few that the map shows them too.
  [[nodiscard]] bool has_stars_on_map() const { return stars->size() <= 16; }
};

inline const LensMoment& moment_of(const Snapshot& snapshot) {
  return std::any_cast<const LensMoment&>(snapshot.details);
}

inline const Quantity light_curve_plot{"light_curve", "Magnification"};
inline const Quantity magnifications_plot{"magnifications", "Share of the map"};

/// All that is shown of one map. `image_plane` keeps that from one call to the next, as a source is dragged.
Snapshot outputs_of(const Exposure& exposure, const LensMoment& moment, std::span<const std::string> fields,
                    std::unique_ptr<ImagePlane>& image_plane);

}  // namespace warpglass::microlensing
