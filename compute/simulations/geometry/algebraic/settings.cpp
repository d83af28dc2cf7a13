// The parameter table of algebraic surfaces, and the colours that it offers.
#include "compute/simulations/geometry/algebraic/settings.h"

#include <cmath>

namespace warpglass::algebraic {
namespace {

// The surface itself is not live: each picture is made afresh, so a new run loses nothing.
void add_surface(ParameterTable<SurfaceSettings>& table) {
  table.group("Surface");
  table.add(&SurfaceSettings::function, {.name = "function",
                                         .label = "Function",
                                         .help = "The surface is where this formula of x, y and z is 0, or "
                                                 "where this equation holds. It may also use the time t.",
                                         .effect = Effect::recompile,
                                         .accepts_equation = true});
  table.add(&SurfaceSettings::radius,
            {.name = "radius",
             .label = "Radius",
             .help = "The surface is cut off by a ball of this radius about the origin.",
             .limits = {1e-30, 1e30},
             .slider = {0.2, 20},
             .logarithmic = true});
  table.add(&SurfaceSettings::spin_degrees, {.name = "spin",
                                             .label = "Spin",
                                             .unit = "°/s",
                                             .help = "How fast the surface turns about the z axis.",
                                             .limits = {-3600, 3600},
                                             .slider = {-60, 60}});
  table.add(&SurfaceSettings::end_time, {.name = "end_time",
                                         .label = "End time",
                                         .unit = "s",
                                         .help = "When a surface that spins, or whose formula uses t, stops.",
                                         .effect = Effect::live,
                                         .limits = {0, 1e9},
                                         .slider = {1, 60}});
}

void add_picture(ParameterTable<SurfaceSettings>& table) {
  table.group("Picture");
  table.add(
      &SurfaceSettings::colours,
      {.name = "colours",
       .label = "Colours",
       .help =
           "The colour of the side where the function is positive. The other side gets a contrasting one.",
       .choices = {"amber", "ruby", "jade", "ocean", "violet", "plaster"}});
  table.add(
      &SurfaceSettings::shadows,
      {.name = "shadows", .label = "Shadows", .help = "Cast a second ray from each hit towards the lamp."});
  table.add(&SurfaceSettings::antialiasing, {.name = "antialiasing",
                                             .label = "Antialiasing",
                                             .help = "How many rays each pixel on an edge gets.",
                                             .choices = {"off", "4x", "16x"}});
  table.add(
      &SurfaceSettings::pixels,
      {.name = "pixels",
       .label = "Pixels",
       .help = "The side of the depth map, and the shorter side of the picture. At 0 the map has 512, and "
               "the picture has as many as its pane.",
       .limits = {0, 8192},
       .slider = {0, 2048}});
  table.group("Method");
  table.add(&SurfaceSettings::precision,
            {.name = "precision",
             .label = "Precision",
             .help = "With auto, float64 is used only if sample rays show that float32 would be wrong.",
             .effect = Effect::recompile,
             .choices = {"auto", "float32", "float64"}});
  Parameter kernels = kernels_parameter();
  kernels.help =
      "The tuned kernel is printed from the formula and compiled, and the portable one interprets it. "
      "A CPU interprets both, the tuned one for 32 rays at once.";
  kernels.effect = Effect::recompile;
  table.add(&SurfaceSettings::kernels, kernels);
}

}  // namespace

Look SurfaceSettings::look() const {
  static constexpr std::array<SurfaceColours, 6> paints{{{{1.0F, 0.38F, 0.035F}, {0.06F, 0.3F, 0.72F}},
                                                         {{0.86F, 0.035F, 0.07F}, {0.92F, 0.78F, 0.55F}},
                                                         {{0.07F, 0.62F, 0.38F}, {0.95F, 0.72F, 0.22F}},
                                                         {{0.08F, 0.42F, 0.88F}, {0.98F, 0.42F, 0.14F}},
                                                         {{0.5F, 0.22F, 0.88F}, {0.92F, 0.76F, 0.16F}},
                                                         {{0.86F, 0.82F, 0.74F}, {0.62F, 0.16F, 0.09F}}}};
  return {paints.at(static_cast<std::size_t>(colours)), shadows, 1 << 2 * static_cast<int>(antialiasing)};
}

Size SurfaceSettings::picture_size(Size pane) const {
  const double shorter = std::max(std::min(pane.x, pane.y), 1);
  const double scale = pixels > 0 ? pixels / shorter : 1;
  static constexpr double longest_side = 16384;
  const auto scaled = [scale](int side) {
    return static_cast<int>(std::clamp(std::round(side * scale), 1.0, longest_side));
  };
  return {scaled(pane.x), scaled(pane.y)};
}

const ParameterTable<SurfaceSettings>& surface_parameters() {
  static const auto table = [] {
    ParameterTable<SurfaceSettings> made;
    add_surface(made);
    add_picture(made);
    return made;
  }();
  return table;
}

}  // namespace warpglass::algebraic
