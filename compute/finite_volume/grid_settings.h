#pragma once

#include "compute/core/parameter_table.h"
#include "compute/core/simulation.h"

namespace warpglass {

/// In the order of the BOUNDARY_ numbers that kernels use.
enum class Boundary : std::uint8_t { wall, open, periodic, fixed, wave };
enum class Scheme : std::uint8_t { minmod, lax_friedrichs };

/// What every grid solver can be told.
struct GridSettings {
  Size cells{256, 256};
  Interval x{0, 1};
  Interval y{0, 1};
  double end_time = 1;
  Boundary left = Boundary::wall;
  Boundary right = Boundary::wall;
  Boundary bottom = Boundary::wall;
  Boundary top = Boundary::wall;
  Scheme scheme = Scheme::minmod;
  double theta = 1.3;
  double cfl = 0.45;
  Kernels kernels = Kernels::tuned;
  FormulaText exact;
};

/// How the shared parameters differ between solvers.
struct GridWording {
  std::string length_unit;
  std::string time_unit;
  std::string amount;  ///< The name of the first field: depth, or density.
  std::vector<std::string> boundaries{"wall", "open", "periodic", "fixed"};
  std::function<bool(const Values&)> grid_applies;
};

template <class Settings>
void add_grid_parameters(ParameterTable<Settings>& table, const GridWording& wording) {
  table.group("Grid");
  table.add(&GridSettings::cells,
            {.name = "cells",
             .label = "Cells",
             .help = "Cells along x and y. Twice as many each way is eight times the work.",
             .effect = Effect::reallocate,
             .limits = {1, 1e8},
             .applies = wording.grid_applies});
  for (const auto& [member, axis] : {std::pair(&GridSettings::x, "x"), std::pair(&GridSettings::y, "y")}) {
    table.add(member, {.name = axis,
                       .label = std::string(axis) + " range",
                       .unit = wording.length_unit,
                       .help = std::string("The edges of the domain along ") + axis + ".",
                       .limits = {-1e12, 1e12},
                       .applies = wording.grid_applies});
  }
  table.add(&GridSettings::end_time, {.name = "end_time",
                                      .label = "End time",
                                      .unit = wording.time_unit,
                                      .help = "Where a run ends, unless told otherwise.",
                                      .effect = Effect::live,
                                      .limits = {0, 1e12},
                                      .slider = {0.01, 1000},
                                      .logarithmic = true});

  table.group("Boundaries");
  for (const auto& [member, name, label, opposite] :
       {std::tuple(&GridSettings::left, "left", "Left", "right"),
        std::tuple(&GridSettings::right, "right", "Right", "left"),
        std::tuple(&GridSettings::bottom, "bottom", "Bottom", "top"),
        std::tuple(&GridSettings::top, "top", "Top", "bottom")}) {
    table.add(member, {.name = name,
                       .label = label,
                       .help = "A wall reflects, an open side lets waves out, a periodic one wraps to the "
                               "opposite side, and a fixed one holds its initial state.",
                       .choices = wording.boundaries,
                       .pairing = {"periodic", opposite}});
  }

  table.group("Method");
  table.add(&GridSettings::scheme,
            {.name = "scheme",
             .label = "Scheme",
             .help = "minmod is second order, with two Runge–Kutta stages. Lax–Friedrichs "
                     "is first order: half the work, and far more blur.",
             .effect = Effect::live,
             .choices = {"minmod", "lax-friedrichs"}});
  table.add(&GridSettings::theta,
            {.name = "theta",
             .label = "Limiter θ",
             .help = "How steep a cell's slope may be: 1 is the smoothest, 2 the sharpest.",
             .effect = Effect::live,
             .limits = {1, 2},
             .applies = [](const Values& values) { return values.at("scheme") == "minmod"; }});
  table.add(&GridSettings::cfl,
            {.name = "cfl",
             .label = "CFL number",
             .help = "The share of a cell that the fastest wave crosses in a step. Above 0.5 "
                     "the scheme is unstable.",
             .effect = Effect::live,
             .limits = {0.001, 2},
             .slider = {0.05, 0.5}});
  table.add(&GridSettings::kernels, kernels_parameter());
  table.add(&GridSettings::exact,
            {.name = "exact",
             .label = "Exact " + wording.amount,
             .help = "Optional: a formula of x, y and t, plotted against the computed " + wording.amount +
                     " along the middle row."});
}

}  // namespace warpglass
