// The built-in models, which are made from formulas.
#pragma once

#include <optional>

#include "compute/io/meshes/mesh_file.h"
#include "compute/numerics/bezier/bezier_patch.h"

namespace warpglass::tessellate {

/// The first three are patches, and the rest are coarse meshes.
enum class BuiltIn : std::uint8_t { jug, knot, landscape, ball, coarse_knot, pawn };

/// It has either patches or a mesh.
struct Model {
  std::vector<BezierPatch> patches;
  TriangleMesh mesh;
  /// The box for the camera to frame, if that is not the box round the whole model.
  std::optional<Box3> framed;
};

Model built_in_model(BuiltIn which);

}  // namespace warpglass::tessellate
