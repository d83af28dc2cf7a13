#include "compute/euler/settings.h"

namespace warpglass {
namespace {

ParameterTable<GasSettings> make_table() {
  ParameterTable<GasSettings> table;
  table.group("Gas");
  table.add(&GasSettings::gamma,
            {.name = "gamma",
             .label = "Ratio γ",
             .help = "The ratio of specific heats: 1.4 for air, 5/3 for helium. A lower one "
                     "is easier to compress.",
             .limits = {1.001, 10},
             .slider = {1.1, 2}});
  table.add(&GasSettings::gravity, {.name = "gravity",
                                    .label = "Gravity",
                                    .help = "The acceleration towards lower y.",
                                    .effect = Effect::live,
                                    .limits = {-1e6, 1e6},
                                    .slider = {0, 2}});

  table.group("Initial state");
  table.add(&GasSettings::density,
            {.name = "density", .label = "Density", .help = "A positive formula of x and y."});
  table.add(&GasSettings::pressure,
            {.name = "pressure", .label = "Pressure", .help = "A positive formula of x and y."});
  table.add(&GasSettings::u,
            {.name = "u", .label = "Velocity u", .help = "The velocity along x, as a formula."});
  table.add(&GasSettings::v,
            {.name = "v", .label = "Velocity v", .help = "The velocity along y, as a formula."});

  add_grid_parameters(table, {.amount = "density"});
  table.add(&GasSettings::shock_tube,
            {.name = "shock_tube",
             .label = "Shock tube",
             .help = "The middle row starts as two uniform gases: plot the exact solution "
                     "of their Riemann problem against the computed one."});
  return table;
}

}  // namespace

const ParameterTable<GasSettings>& gas_parameters() {
  static const ParameterTable<GasSettings> table = make_table();
  return table;
}

}  // namespace warpglass
