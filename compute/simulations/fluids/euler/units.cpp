#include "compute/simulations/fluids/euler/units.h"

#include <cmath>

#include "compute/device/launch.h"
#include "compute/simulations/fluids/euler/instrument_kernels.h"

namespace warpglass::euler {
namespace {

double unit_for(double size) {
  return Interval{1e-2, 1e3}.contains(size) ? 1 : std::exp2(std::round(std::log2(size)));
}

}  // namespace

GasUnits::GasUnits(double side, double greatest_density, double greatest_pressure)
    : length(unit_for(side)),
      density(unit_for(greatest_density)),
      speed(unit_for(std::sqrt(greatest_pressure / greatest_density))) {}

double GasUnits::of(const std::string& field) const {
  if (field == "density" || field == "schlieren") return field == "density" ? density : density / length;
  if (field == "pressure" || field == "mach") return field == "pressure" ? pressure() : 1;
  return field == "vorticity" ? 1 / time() : speed;
}

void GasUnits::restore(const std::string& field, Size items, Buffer<float>& values) const {
  if (of(field) != 1)
    launch<scale_values>(values.device(), items, items.x, static_cast<float>(of(field)), values);
}

}  // namespace warpglass::euler
