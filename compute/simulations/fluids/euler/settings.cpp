// The labels and help of the gas's parameters.
#include "compute/simulations/fluids/euler/settings.h"

namespace warpglass::euler {
namespace {

ParameterTable<GasSettings> make_table() {
  ParameterTable<GasSettings> table;
  add_gas_parameters(table, "x and y", "y");
  add_grid_parameters(table, gas_wording());
  table.add(&GasSettings::flux, flux_parameter());
  table.add(&GasSettings::shock_tube,
            {.name = "shock_tube",
             .label = "Shock tube",
             .help = "The middle row starts as two uniform gases: plot the exact solution "
                     "of their Riemann problem against the computed one."});
  return table;
}

}  // namespace

GridWording gas_wording() {
  return {.quantity = "density",
          .schemes = {"minmod", "lax-friedrichs", "cweno", "weno5"},
          .scheme_help =
              GridWording().scheme_help + " cweno is third order and weno5 fifth, each with three stages."};
}

Parameter flux_parameter() {
  return {.name = "flux",
          .label = "Flux",
          .help =
              "The central-upwind flux knows only the fastest waves. HLLC knows the contact between them "
              "too, and keeps interfaces sharp.",
          .effect = Effect::live,
          .choices = {"central-upwind", "hllc"},
          .applies = [](const Values& values) { return values.at("scheme") != "lax-friedrichs"; }};
}

Parameter velocity_parameter(const std::string& name, const std::string& axis) {
  return {
      .name = name, .label = "Velocity " + name, .help = "The velocity along " + axis + ", as a formula."};
}

const ParameterTable<GasSettings>& gas_parameters() {
  static const ParameterTable<GasSettings> table = make_table();
  return table;
}

}  // namespace warpglass::euler
