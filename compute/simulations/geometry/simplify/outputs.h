// The meshes and tables that a simplification shows.
#pragma once

#include "compute/simulations/geometry/simplify/decimator.h"

namespace warpglass::simplify {

/// What the exports need. A collapse moves no vertex, so they can write the file's own coordinates.
struct KeptMesh {
  std::shared_ptr<const Original> original;
  std::shared_ptr<const Buffer<WorkingTriangle>> triangles;

  [[nodiscard]] TriangleMesh on_host() const;
};

/// The mesh as it is now, with the stars of the next independent set highlighted.
Mesh collapsing_mesh(const OutputInfo& info, const Decimator& decimator);
/// A dot on each vertex of that set. A set too large for them to be told apart gets none.
Shapes set_marks(const Decimator& decimator);
/// A dot in the middle of each dab: blue if it tightens the tolerance, and otherwise green.
Shapes dab_marks(const Criteria& criteria);
/// The original, coloured by the tolerance, in per cent of the diagonal.
Mesh tolerance_mesh(const OutputInfo& info, const Decimator& decimator, const Criteria& criteria);
/// One surface, coloured by its distance from the other, in per cent of the diagonal.
Mesh distance_mesh(const OutputInfo& info, const Original& original, const TriangleTree& shown,
                   const TriangleTree& other, double tolerance);

/// The smallest and largest tolerance that the dabs can give.
Interval tolerance_range(const Criteria& criteria);

Table passes_table(const Quantity& quantity, std::span<const PassRecord> passes);
Table volume_table(const Quantity& quantity, std::span<const PassRecord> passes);

}  // namespace warpglass::simplify
