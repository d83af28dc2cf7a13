// Checks on a tessellation that share nothing with its kernels: its edges, and its distance from a surface.
#pragma once

#include <functional>

#include "tests/support/mesh_checks.h"
#include "tests/support/support.h"

namespace warpglass::test {

struct EdgeCounts {
  int open = 0;      ///< Sides of triangles that no other triangle runs back along.
  int repeated = 0;  ///< Sides that another triangle runs along in the same direction.
  int euler = 0;     ///< Vertices − edges + triangles.
  double open_length = 0;
};
/// It goes by indices, so a T-junction counts as open.
EdgeCounts edge_counts(const TriangleMesh& mesh);

/// A part of the true surface, on the unit square or on the triangle u + v ≤ 1.
struct TruePiece {
  std::function<Point3(double, double)> at;
  bool is_triangle = false;
};

/// The largest error in pixels, or 0.1 if that is more, at the centre or a mid-side of each triangle in view.
/// It is the larger of the distance in the picture, and the distance in space at the picture's scale for that
/// depth.
double worst_pixel_error(const Mesh& mesh, const Viewpoint& viewpoint, std::span<const TruePiece> surface);

Eye eye_on(const Mesh& mesh, const Viewpoint& viewpoint);

/// One run of the simulation, which can be shown from one view after another.
class ViewedRun {
 public:
  ViewedRun(Device& device, const Settings& settings);
  Snapshot from(const Viewpoint& viewpoint);

 private:
  Scene scene_;
  std::unique_ptr<Simulation> simulation_;
};

/// Views from all round, at zooms from 0.25 to 1000. Each looks at a point of the surface.
std::vector<Viewpoint> views_of(const Mesh& mesh, std::span<const TruePiece> surface, int count);

}  // namespace warpglass::test
