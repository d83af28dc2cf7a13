#pragma once

#include "compute/core/simulation.h"

namespace warpglass::microlensing {

const SimulationType& simulation_type();

/// In the order of its list of fields.
enum class LensField : std::uint8_t { magnification, magnitudes, convolved, image_plane };
inline const FieldInfo& info_of(LensField field) {
  return simulation_type().fields.at(static_cast<std::size_t>(field));
}

}  // namespace warpglass::microlensing
