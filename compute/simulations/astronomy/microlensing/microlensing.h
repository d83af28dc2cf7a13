// Gravitational microlensing: magnification maps of a field of stars, by inverse ray shooting.
#pragma once

#include "compute/core/simulation.h"

namespace warpglass::microlensing {

const SimulationType& simulation_type();

/// The simulation's fields, in the order of SimulationType::fields.
enum class LensField : std::uint8_t { magnification, magnitudes, convolved, image_plane };
inline const OutputInfo& info_of(LensField field) {
  return simulation_type().fields.at(static_cast<std::size_t>(field));
}

/// Each tool edits the scene, so what it does is saved, undone and keyframed like any parameter.
std::vector<Tool> lens_tools();
std::vector<Benchmark> lens_benchmarks();

}  // namespace warpglass::microlensing
