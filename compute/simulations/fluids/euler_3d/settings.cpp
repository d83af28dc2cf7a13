// The 3D gas's parameter table: that of 2D, with a third axis.
#include "compute/simulations/fluids/euler_3d/settings.h"

namespace warpglass::euler_3d {

const ParameterTable<Gas3DSettings>& gas_3d_parameters() {
  static const auto table = [] {
    const GridWording wording = gas_wording();
    ParameterTable<Gas3DSettings> made;
    add_gas_parameters(made, "x, y and z", "z");
    made.add(&Gas3DSettings::w, velocity_parameter("w", "z"));
    add_extent_parameters(made, wording);
    made.add(&Gas3DSettings::z, extent_parameter("z", wording));
    add_end_and_sides(made, wording);
    made.add(&Gas3DSettings::back, side_parameter("back", "Back (low z)", "front", wording));
    made.add(&Gas3DSettings::front, side_parameter("front", "Front (high z)", "back", wording));
    add_method_parameters(made, wording);
    made.add(&Gas3DSettings::flux, flux_parameter());
    return made;
  }();
  return table;
}

}  // namespace warpglass::euler_3d
