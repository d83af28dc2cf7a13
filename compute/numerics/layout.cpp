// Works out row pitches and boundary kinds, and turns a kernel's output into a Field.
#include "compute/numerics/layout.h"

#include "compute/base/format.h"

namespace warpglass {

Grid grid_for(const Domain& domain, int ghosts) {
  if (std::min(domain.dx(), domain.dy()) < 1e-30)
    throw InputError(domain.dx() < domain.dy() ? "x" : "y",
                     "cells under 1e-30 wide are too small for float32");
  const int pitch = (domain.cells.x + 2 * ghosts + 7) / 8 * 8;  // Rows start on a 32-byte sector.
  return {.plane_size = Index{pitch} * (domain.cells.y + 2 * ghosts),
          .origin = Index{pitch} * ghosts + ghosts,
          .pitch = pitch,
          .columns = domain.cells.x,
          .rows = domain.cells.y,
          .inverse_dx = static_cast<float>(1 / domain.dx()),
          .inverse_dy = static_cast<float>(1 / domain.dy())};
}

void require_periodic_pair(Boundary one, const char* one_name, Boundary other, const char* other_name) {
  if ((one == Boundary::periodic) == (other == Boundary::periodic)) return;
  if (other == Boundary::periodic) std::swap(one_name, other_name);
  throw InputError(
      one_name, formatted("a periodic side wraps to its opposite, so {} must be periodic too", other_name));
}

Boundaries boundaries_for(const BoxSettings& settings) {
  require_periodic_pair(settings.left, "left", settings.right, "right");
  require_periodic_pair(settings.bottom, "bottom", settings.top, "top");
  return {{static_cast<int>(settings.left), static_cast<int>(settings.right),
           static_cast<int>(settings.bottom), static_cast<int>(settings.top)}};
}

Footprint footprint_of(const Domain& domain, Point at, double radius) {
  const Point fraction = domain.extent.fraction_of(at);
  const auto in_cells = [&](double spacing) { return static_cast<float>(std::max(radius / spacing, 3.0)); };
  return {static_cast<float>(fraction.x * domain.cells.x - 0.5),
          static_cast<float>(fraction.y * domain.cells.y - 0.5), in_cells(domain.dx()),
          in_cells(domain.dy())};
}

Field computed_field(Device& device, const Domain& domain, const OutputInfo& info, const Field* mask,
                     const std::function<void(Buffer<float>&)>& fill) {
  auto values = std::make_shared<Buffer<float>>(device, domain.cells.count());
  fill(*values);
  const Interval range = device.range(*values, mask != nullptr ? mask->values.get() : nullptr);
  return {.info = &info, .size = domain.cells, .extent = domain.extent, .values = values, .range = range};
}

}  // namespace warpglass
