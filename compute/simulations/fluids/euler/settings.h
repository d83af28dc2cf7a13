// The gas's settings, and the parameters that its 2D and 3D solvers share.
#pragma once

#include "compute/numerics/grid_settings.h"

namespace warpglass::euler {

enum class Flux : std::uint8_t { central_upwind, hllc };

/// What the 2D and 3D solvers share.
struct GasProperties {
  double gamma = 1.4;
  double gravity = 0;
  Flux flux = Flux::central_upwind;
  FormulaText density{"1"};
  FormulaText pressure{"1"};
  FormulaText u{"0"};
  FormulaText v{"0"};
  FormulaText obstacle{"0"};
};

struct GasSettings : GridSettings, GasProperties {
  bool shock_tube = false;
};

const ParameterTable<GasSettings>& gas_parameters();

GridWording gas_wording();
Parameter flux_parameter();
Parameter velocity_parameter(const std::string& name, const std::string& axis);

/// Adds the Gas and Initial state groups, and leaves the second open for more. `axes` is, for example, "x and
/// y". `last_axis` is the one that points up.
template <class Settings>
void add_gas_parameters(ParameterTable<Settings>& table, const std::string& axes,
                        const std::string& last_axis) {
  table.group("Gas");
  table.add(
      &GasProperties::gamma,
      {.name = "gamma",
       .label = "Ratio γ",
       .help = "The ratio of specific heats: 1.4 for air, 5/3 for helium. A lower one is easier to compress.",
       .limits = {1.001, 10},
       .slider = {1.1, 2}});
  table.add(&GasProperties::gravity, {.name = "gravity",
                                      .label = "Gravity",
                                      .help = "The acceleration towards lower " + last_axis + ".",
                                      .effect = Effect::live,
                                      .limits = {-1e60, 1e60},
                                      .slider = {0, 2}});
  table.group("Initial state");
  table.add(&GasProperties::density,
            {.name = "density", .label = "Density", .help = "A positive formula of " + axes + "."});
  table.add(&GasProperties::pressure,
            {.name = "pressure", .label = "Pressure", .help = "A positive formula of " + axes + "."});
  table.add(&GasProperties::obstacle,
            {.name = "obstacle",
             .label = "Obstacle",
             .help = "A formula of " + axes + ". Where it is positive, or true, there is a solid body."});
  table.add(&GasProperties::u, velocity_parameter("u", "x"));
  table.add(&GasProperties::v, velocity_parameter("v", "y"));
}

}  // namespace warpglass::euler
