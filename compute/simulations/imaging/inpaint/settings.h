// The parameters of inpainting.
#pragma once

#include "compute/core/parameter_table.h"

namespace warpglass::inpaint {

enum class Method : std::uint8_t { biharmonic, harmonic };
enum class Damage : std::uint8_t { none, writing, scratches, hole, scatter };

struct InpaintSettings {
  FileName image;
  Size size{960, 540};
  FileName mask;
  int widen = 0;
  Rows strokes;
  double brush = 0.4;
  Damage damage = Damage::writing;
  double damage_fraction = 0.15;
  std::string writing = "Every pixel becomes the mean of its neighbours";
  Method method = Method::biharmonic;
  double tolerance = 0.1;
};

const ParameterTable<InpaintSettings>& inpaint_parameters();

}  // namespace warpglass::inpaint
