// What is shown and saved of a map: the snapshot, the overlays drawn on it, and the exported files.
#pragma once

#include "compute/simulations/astronomy/microlensing/outputs/image_plane.h"
#include "compute/simulations/astronomy/microlensing/shooting/progressive_map.h"

namespace warpglass::microlensing {

/// What tools and exports need to know about a map. It is stored in Snapshot::details.
struct MapDetails {
  LensSettings settings;
  Stars stars;
  std::size_t field_star_count = 0;  ///< How many of `stars` are random or listed. The added ones follow.
  bool is_random = false;
  double time = 0;
  double fraction_done = 0;
  std::vector<Point> track;  ///< The two ends of the light curves' track, or nothing.

  /// The mean over all such star fields: 1/|(1 − κ)² − γ²|. Nothing for listed stars, or if it is infinite.
  [[nodiscard]] std::optional<double> expected_magnification() const;
  /// Whether the stars are so few that they are drawn on the map too.
  [[nodiscard]] bool has_stars_on_map() const { return stars->size() <= 16; }
};

inline const MapDetails& details_of(const Snapshot& snapshot) {
  return std::any_cast<const MapDetails&>(snapshot.details);
}

inline const Quantity light_curve_plot{"light_curve", "Magnification"};
inline const Quantity magnifications_plot{"magnifications", "Share of the map"};

/// Makes the snapshot of one map. `image_plane` is a cache, which saves recomputing it while a source is
/// dragged.
Snapshot make_snapshot(const ProgressiveMap& progressive_map, const MapDetails& details,
                       std::span<const std::string> fields, std::unique_ptr<ImagePlane>& image_plane);

Shapes overlay_on_map(const MapDetails& details, Rectangle extent, bool shows_source);
Shapes overlay_on_image_plane(const MapDetails& details, const ImagePlane& plane,
                              std::span<const LensImage> images);

/// FITS, GERLUMPH's two files, and the list of stars.
std::vector<Export> lens_exports();

}  // namespace warpglass::microlensing
