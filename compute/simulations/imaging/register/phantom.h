// The built-in pictures. They are formulas, so the fixed one is drawn exactly through a known transform.
#pragma once

#include "compute/data/image.h"
#include "compute/simulations/imaging/register/settings.h"

namespace warpglass::registration {

/// A point of the fixed picture, and where it truly lies in the moving one.
struct Landmark {
  Point fixed;
  Point moving;
};

struct Phantom {
  PixelArray fixed;
  PixelArray moving;
  std::vector<Landmark> landmarks;  ///< A lattice over the part of the subject that both pictures show.
};

Phantom make_phantom(const PhantomSettings& settings);

}  // namespace warpglass::registration
