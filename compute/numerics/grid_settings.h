// The settings that all grid solvers share, and the functions that add them to a solver's parameter table.
#pragma once

#include "compute/core/parameter_table.h"
#include "compute/core/simulation.h"

namespace warpglass {

/// In the order of the BOUNDARY_ numbers that kernels use.
enum class Boundary : std::uint8_t { wall, open, periodic, fixed, wave, inflow, level };
enum class Scheme : std::uint8_t { hancock, minmod, lax_friedrichs, cweno, weno5 };

/// The extent, the boundaries and the end time, which every grid solver has.
struct BoxSettings {
  Interval x{0, 1};
  Interval y{0, 1};
  double end_time = 1;
  Boundary left = Boundary::wall;
  Boundary right = Boundary::wall;
  Boundary bottom = Boundary::wall;
  Boundary top = Boundary::wall;
  FormulaText exact;
};

/// The numerical method of a finite-volume solver.
struct MethodSettings {
  Scheme scheme = Scheme::minmod;
  double theta = 1.3;
  double cfl = 0.45;
  Kernels kernels = Kernels::tuned;
};

/// The settings of a 2D finite-volume solver.
struct GridSettings : BoxSettings, MethodSettings {
  Size cells{256, 256};
  int arrows = 0;
};

/// How the shared parameters differ between solvers.
struct GridWording {
  std::string length_unit;
  std::string time_unit;
  std::string quantity;  ///< The name of the first field: depth, or density.
  std::vector<std::string> boundaries{"wall", "open", "periodic", "fixed"};
  std::string boundary_help =
      "A wall reflects, an open side lets waves out, a periodic one wraps to the opposite side, and a fixed "
      "one holds its initial state.";
  /// The names of the default scheme and of those after it in Scheme.
  std::vector<std::string> schemes;
  /// Optional: each scheme's own CFL number, by its name.
  std::function<double(const std::string&)> cfl_of;
  std::string scheme_help =
      "minmod is second order, with two Runge–Kutta stages. Lax–Friedrichs is first order: half the work, "
      "and far more blur.";
  std::function<bool(const Values&)> grid_applies;
};

inline Parameter extent_parameter(const std::string& axis, const GridWording& wording) {
  return {.name = axis,
          .label = axis + " range",
          .unit = wording.length_unit,
          .help = "The edges of the domain along " + axis + ".",
          .limits = {-1e30, 1e30},
          .applies = wording.grid_applies};
}

inline Parameter side_parameter(const char* name, const char* label, const char* opposite,
                                const GridWording& wording) {
  return {.name = name,
          .label = label,
          .help = wording.boundary_help,
          .choices = wording.boundaries,
          .pairing = {"periodic", opposite}};
}

inline Parameter end_time_parameter(const GridWording& wording) {
  return {.name = "end_time",
          .label = "End time",
          .unit = wording.time_unit,
          .help = "Where a run ends, unless told otherwise.",
          .effect = Effect::live,
          .limits = {0, 1e30},
          .slider = {0.01, 1000},
          .logarithmic = true};
}

inline Parameter arrows_parameter() {
  return {.name = "arrows",
          .label = "Flow arrows",
          .help = "How many arrows of the velocity span the longer side.",
          .effect = Effect::live,
          .limits = {0, 200},
          .slider = {0, 60}};
}

template <class Settings>
void add_extent_parameters(ParameterTable<Settings>& table, const GridWording& wording) {
  table.group("Grid");
  table.add(&Settings::cells, {.name = "cells",
                               .label = "Cells",
                               .help = "Cells along each axis. A finer grid also needs shorter steps.",
                               .effect = Effect::reallocate,
                               .limits = {1, 1e8},
                               .applies = wording.grid_applies});
  table.add(&BoxSettings::x, extent_parameter("x", wording));
  table.add(&BoxSettings::y, extent_parameter("y", wording));
}

template <class Settings>
void add_end_and_sides(ParameterTable<Settings>& table, const GridWording& wording) {
  table.add(&BoxSettings::end_time, end_time_parameter(wording));
  table.group("Boundaries");
  table.add(&BoxSettings::left, side_parameter("left", "Left", "right", wording));
  table.add(&BoxSettings::right, side_parameter("right", "Right", "left", wording));
  table.add(&BoxSettings::bottom, side_parameter("bottom", "Bottom", "top", wording));
  table.add(&BoxSettings::top, side_parameter("top", "Top", "bottom", wording));
}

template <class Settings>
void add_exact_parameter(ParameterTable<Settings>& table, const GridWording& wording) {
  table.add(&BoxSettings::exact, {.name = "exact",
                                  .label = "Exact " + wording.quantity,
                                  .help = "Optional: a formula of x, y and t, plotted against the computed " +
                                          wording.quantity + " along the middle row."});
}

template <class Settings>
void add_method_parameters(ParameterTable<Settings>& table, const GridWording& wording) {
  table.group("Method");
  Parameter scheme{.name = "scheme",
                   .label = "Scheme",
                   .help = wording.scheme_help,
                   .effect = Effect::live,
                   .choices = wording.schemes,
                   .first_choice = static_cast<std::size_t>(Settings().scheme)};
  if (Settings().scheme != Scheme::minmod) scheme.former_default = "minmod";
  table.add(&MethodSettings::scheme, scheme);
  table.add(&MethodSettings::theta,
            {.name = "theta",
             .label = "Limiter θ",
             .help = "How steep a cell's slope may be: 1 is the smoothest, 2 the sharpest.",
             .effect = Effect::live,
             .limits = {1, 2},
             .applies = [](const Values& values) {
               return values.at("scheme") == "hancock" || values.at("scheme") == "minmod";
             }});
  Parameter cfl{.name = "cfl",
                .label = "CFL number",
                .help =
                    "The share of a cell that the fastest wave crosses in a step. "
                    "Above one over the dimension, the scheme is unstable.",
                .effect = Effect::live,
                .limits = {0.001, 2},
                .slider = {0.05, 0.5}};
  if (wording.cfl_of) {
    cfl.help += " Unless it is given, each scheme has its own.";
    cfl.default_for = [of = wording.cfl_of](const Values& values) { return of(values.at("scheme").text()); };
    cfl.former_default = wording.cfl_of("minmod");
  }
  table.add(&MethodSettings::cfl, cfl);
  table.add(&MethodSettings::kernels, kernels_parameter());
}

/// Adds all of GridSettings. `add_to_sides` may add more to the Boundaries group. Parameters that are added
/// afterwards join the Method group.
template <class Settings>
void add_grid_parameters(
    ParameterTable<Settings>& table, const GridWording& wording,
    const std::function<void()>& add_to_sides = [] {}) {
  add_extent_parameters(table, wording);
  table.add(&GridSettings::arrows, arrows_parameter());
  add_end_and_sides(table, wording);
  add_to_sides();
  add_method_parameters(table, wording);
  add_exact_parameter(table, wording);
}

}  // namespace warpglass
