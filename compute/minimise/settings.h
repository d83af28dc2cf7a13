#pragma once

#include "compute/core/parameter_table.h"
#include "compute/core/simulation.h"

namespace warpglass {

enum class SearchMethod : std::uint8_t { hybrid, brute_force, simplex };

struct SearchSettings {
  FormulaText function{"sin(x) * cos(y) / sqrt(1 + x^2 + y^2)"};
  Rows bounds{Value::pair(Value::pair(-10, 10), Value::pair(-10, 10))};
  double slice_z = 0;
  double slice_v = 0;
  double slice_w = 0;
  SearchMethod method = SearchMethod::hybrid;
  int grid = 64;
  int starts = 100;
  double step = 1;
  int seed = 1;
  Kernels kernels = Kernels::tuned;
};

const ParameterTable<SearchSettings>& search_parameters();

}  // namespace warpglass
