// Decides whether float32 is enough for a surface, by casting the same sample rays in float32 and in float64.
#pragma once

#include "compute/simulations/geometry/algebraic/caster.h"

namespace warpglass::algebraic {

/// The part of the unit ball that a picture looks at. It changes only in steps, and not at all as the camera
/// orbits, so one trial serves many frames.
struct Focus {
  Focus() = default;
  Focus(Point3 target, double camera_zoom);

  Point3 centre;
  double zoom = 1;
  bool operator==(const Focus&) const = default;
};

struct PrecisionTrial {
  bool needs_double = false;
  bool has_hits = false;
};

/// It runs on the host, so every back end makes the same choice.
PrecisionTrial try_precisions(const SurfaceCode& code, const Focus& focus);

}  // namespace warpglass::algebraic
