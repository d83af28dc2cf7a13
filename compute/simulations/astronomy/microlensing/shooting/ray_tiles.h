// Cuts the lattice of rays into tiles for the fast method, each with a Taylor series and its near stars.
#pragma once

#include "compute/simulations/astronomy/microlensing/lens/lens_plane.h"
#include "compute/simulations/astronomy/microlensing/shooting/fast_kernels.h"

namespace warpglass::microlensing {

/// The tiles are the leaves of a quadtree of TaylorCells. A cell that cannot reach the map is dropped with
/// all its rays, which is why a zoomed map takes little longer than a whole one. Cells are split further
/// where stars crowd, so a clump slows only the rays that pass close to it.
struct RayTiles {
  struct Geometry {
    Point centre;
    int side;      ///< The number of rays along a side, which is a power of two.
    bool is_long;  ///< Whether its series has more than USUAL_TAYLOR_TERMS.
  };

  /// No ray's deflection is out by more than `accuracy_pixels`. Throws InputError.
  RayTiles(const LensPlane& plane, std::span<const PointMass> stars, double accuracy_pixels, double zoom,
           Processor processor);

  /// Sorted by side and by is_long, so that each launch takes a contiguous run.
  std::vector<RayTile> tiles;
  std::vector<Geometry> geometry;
  std::vector<Star> near_stars;
};

}  // namespace warpglass::microlensing
