// The settings of algebraic surfaces.
#pragma once

#include "compute/core/parameter_table.h"
#include "compute/simulations/geometry/algebraic/picture.h"

namespace warpglass::algebraic {

enum class Antialiasing : std::uint8_t { off, four, sixteen };
enum class SurfacePaint : std::uint8_t { amber, ruby, jade, ocean, violet, plaster };

struct SurfaceSettings {
  FormulaText function{"x^2 * y^2 + y^2 * z^2 + z^2 * x^2 - 2 * x * y * z"};
  double radius = 1.25;
  double spin_degrees = 0;
  double end_time = 20;
  SurfacePaint colours = SurfacePaint::amber;
  bool shadows = true;
  Antialiasing antialiasing = Antialiasing::four;
  int pixels = 0;
  Precision precision = Precision::automatic;
  Kernels kernels = Kernels::tuned;

  [[nodiscard]] Look look() const;
  /// The picture's size, for a pane or a frame of that size.
  [[nodiscard]] Size picture_size(Size pane) const;
  [[nodiscard]] int depth_side() const { return pixels > 0 ? pixels : 512; }
};

const ParameterTable<SurfaceSettings>& surface_parameters();

}  // namespace warpglass::algebraic
