#pragma once

#include "compute/simulations/astronomy/microlensing/fast_kernels.h"
#include "compute/simulations/astronomy/microlensing/lens_plane.h"

namespace warpglass::microlensing {

/// The lattice of rays as tiles for shoot_lines: the leaves of a quadtree of LensCells. A cell that cannot
/// reach the map is dropped with all its rays, which is why a zoomed map takes little longer than a whole
/// one. Cells are split further where stars crowd, so a clump costs only the rays that pass close to it.
struct RayTiles {
  struct Place {
    Point centre;
    int side;      ///< A power of two.
    bool is_long;  ///< It has more than USUAL_TERMS.
  };

  /// No ray's deflection is out by more than `accuracy_pixels`. Throws InputError.
  RayTiles(const LensPlane& plane, std::span<const PointMass> stars, double accuracy_pixels, double zoom,
           Processor processor);

  std::vector<RayTile> tiles;  ///< Those of one side and length lie together.
  std::vector<Place> places;
  std::vector<Star> near_stars;
};

}  // namespace warpglass::microlensing
