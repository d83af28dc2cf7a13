// The parameters of the tessellation.
#pragma once

#include "compute/core/parameter_table.h"
#include "compute/simulations/geometry/tessellate/models.h"
#include "compute/simulations/geometry/tessellate/surfaces.h"

namespace warpglass::tessellate {

struct TessellateSettings {
  BuiltIn model = BuiltIn::jug;
  Rows patches;
  FileName mesh;
  double crease_angle = 50;
  double pixel_error = 0.5;
  Refinement refine = Refinement::outline;
  int max_triangles = 8'000'000;
  bool freeze = false;
  Rows frozen_view;
  bool edges = true;
};

const ParameterTable<TessellateSettings>& tessellate_parameters();

}  // namespace warpglass::tessellate
