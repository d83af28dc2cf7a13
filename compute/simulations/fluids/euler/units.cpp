// Picks a power of two for each unit, and scales fields back to the scene's units.
#include "compute/simulations/fluids/euler/units.h"

#include <cmath>

#include "compute/device/launch.h"
#include "compute/simulations/fluids/euler/kernels/field_kernels.h"

namespace warpglass::euler {
namespace {

double unit_for(double size) {
  return Interval{1e-2, 1e3}.contains(size) ? 1 : std::exp2(std::round(std::log2(size)));
}

}  // namespace

GasUnits::GasUnits(double side, double max_density, double max_pressure)
    : length(unit_for(side)),
      density(unit_for(max_density)),
      speed(unit_for(std::sqrt(max_pressure / max_density))) {}

double GasUnits::of(const std::string& field) const {
  if (field == "density" || field == "schlieren") return field == "density" ? density : density / length;
  if (field == "pressure" || field == "mach") return field == "pressure" ? pressure() : 1;
  return field == "vorticity" ? 1 / time() : speed;
}

void GasUnits::to_scene_units(const std::string& field, Size size, Buffer<float>& values) const {
  if (of(field) != 1)
    launch<scale_values>(values.device(), size, size.x, static_cast<float>(of(field)), values);
}

}  // namespace warpglass::euler
