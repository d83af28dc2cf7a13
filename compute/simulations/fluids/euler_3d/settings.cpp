#include "compute/simulations/fluids/euler_3d/settings.h"

namespace warpglass::euler_3d {

const ParameterTable<BlockSettings>& block_parameters() {
  static const auto table = [] {
    const GridWording wording = gas_wording();
    ParameterTable<BlockSettings> made;
    add_gas_parameters(made, "x, y and z", "z");
    made.add(&BlockSettings::w, velocity_parameter("w", "z"));
    add_extent_parameters(made, wording);
    made.add(&BlockSettings::z, extent_parameter("z", wording));
    add_end_and_sides(made, wording);
    made.add(&BlockSettings::back, side_parameter("back", "Back (low z)", "front", wording));
    made.add(&BlockSettings::front, side_parameter("front", "Front (high z)", "back", wording));
    add_method_parameters(made, wording);
    made.add(&BlockSettings::flux, flux_parameter());
    return made;
  }();
  return table;
}

}  // namespace warpglass::euler_3d
