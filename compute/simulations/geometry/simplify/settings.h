// The parameters of mesh simplification.
#pragma once

#include "compute/core/parameter_table.h"

namespace warpglass::simplify {

enum class Model : std::uint8_t { bracket, knot, terrain };

inline constexpr std::size_t max_dabs = 20'000;
inline constexpr Interval dab_factors{0.001, 1000};

struct SimplifySettings {
  FileName mesh;
  Model model = Model::bracket;
  int model_triangles = 20'000;
  double tolerance = 0.013;
  double volume_tolerance = 0.003;
  double brush = 1.5;
  double brush_factor = 10;
  Rows dabs;
};

const ParameterTable<SimplifySettings>& simplify_parameters();

}  // namespace warpglass::simplify
