#pragma once

#include "compute/core/parameter_table.h"
#include "compute/core/simulation.h"

namespace warpglass {

enum class LensMethod : std::uint8_t { direct };

/// Lengths are in Einstein radii of a unit mass.
struct LensSettings {
  double kappa = 0.4;
  double gamma = 0.2;
  double smooth = 0;
  int seed = 1;
  Rows stars;
  double width = 10;
  double margin = 6;
  int pixels = 512;
  double rays = 20;
  LensMethod method = LensMethod::direct;
  Kernels kernels = Kernels::tuned;
};

const ParameterTable<LensSettings>& lens_parameters();

}  // namespace warpglass
