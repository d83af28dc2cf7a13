// The parameters of the matrix simulation.
#pragma once

#include "compute/analysis/profiling/settings.h"
#include "compute/core/sharing/settings.h"
#include "compute/core/simulation.h"

namespace warpglass::matrix {

/// From the lowest rung of the ladder to the highest.
enum class MatrixKernel : std::uint8_t { naive, coalesced, tiled, blocked, cublas, tensor };
enum class MatrixMethod : std::uint8_t { whole, ladder, cleaving };

struct MatrixSettings : SharingSettings {
  Size3 size{1024, 1024, 1024};  ///< A's rows, A's columns, and B's columns.
  FormulaText a{"cos(220 * (x - y)^2)"};
  FormulaText b{"cos(46 * hypot(x - 0.5, y - 0.5)) * exp(-5 * ((x - 0.5)^2 + (y - 0.5)^2))"};
  MatrixMethod method = MatrixMethod::whole;
  MatrixKernel kernel = MatrixKernel::blocked;
  double memory_megabytes = 64;
  bool overlap = true;
  bool pinned = true;
  int pixels = 1024;
  InspectSettings::Timings timings = InspectSettings::Timings::measured;
  FileName results;
};

const ParameterTable<MatrixSettings>& matrix_parameters();
std::string name_of(MatrixKernel kernel);

}  // namespace warpglass::matrix
