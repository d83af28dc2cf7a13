#include "compute/microlensing/settings.h"

namespace warpglass {
namespace {

bool has_random_stars(const Values& values) {
  return values.at("stars") == Value::List{} || values.at("stars") == "";
}

ParameterTable<LensSettings> make_table() {
  ParameterTable<LensSettings> table;
  table.group("Lens");
  table.add(&LensSettings::kappa,
            {.name = "kappa",
             .label = "Convergence κ",
             .help = "The surface density of the lens, in units of the critical one. With a "
                     "list of stars it only sizes the shooting rectangle and the smooth sheet.",
             .limits = {0, 100},
             .slider = {0, 1.5}});
  table.add(&LensSettings::gamma,
            {.name = "gamma",
             .label = "Shear γ",
             .help = "The tidal pull of the rest of the galaxy. It stretches caustics along x.",
             .limits = {-100, 100},
             .slider = {0, 1}});
  table.add(&LensSettings::smooth, {.name = "smooth",
                                    .label = "Smooth share",
                                    .help = "The share of κ that is smooth matter and not stars.",
                                    .limits = {0, 1}});
  table.add(&LensSettings::seed, {.name = "seed",
                                  .label = "Seed",
                                  .help = "Chooses the random star field.",
                                  .limits = {0, unlimited},
                                  .slider = {1, 100},
                                  .applies = has_random_stars});

  table.group("Map");
  table.add(&LensSettings::width, {.name = "width",
                                   .label = "Width",
                                   .unit = "θE",
                                   .help = "The side of the map, in Einstein radii.",
                                   .limits = {1e-3, 1e4},
                                   .slider = {1, 50},
                                   .logarithmic = true});
  table.add(&LensSettings::margin,
            {.name = "margin",
             .label = "Margin",
             .unit = "θE",
             .help = "Rays are also aimed this far outside the map, since stars bend some of "
                     "them in. Too little loses light.",
             .limits = {0, 1e4},
             .slider = {0, 20}});
  table.add(&LensSettings::pixels, {.name = "pixels",
                                    .label = "Pixels",
                                    .help = "Pixels along a side of the map.",
                                    .effect = Effect::reallocate,
                                    .limits = {1, 1e7},
                                    .slider = {64, 4096},
                                    .logarithmic = true});
  table.add(&LensSettings::rays,
            {.name = "rays",
             .label = "Rays a pixel",
             .help = "The rays that a pixel would get without lensing. More give less noise.",
             .limits = {1e-3, 1e6},
             .slider = {1, 2000},
             .logarithmic = true});
  table.add(&LensSettings::stars, {.name = "stars",
                                   .label = "Stars",
                                   .help = "A file or a list of [x, y, mass], in place of the random field.",
                                   .columns = {"x", "y", "mass"},
                                   .accepts_file = true});

  table.group("Method");
  table.add(&LensSettings::method, {.name = "method",
                                    .label = "Method",
                                    .help = "direct sums every star's pull on every ray.",
                                    .choices = {"direct"}});
  table.add(&LensSettings::kernels, kernels_parameter());
  return table;
}

}  // namespace

const ParameterTable<LensSettings>& lens_parameters() {
  static const ParameterTable<LensSettings> table = make_table();
  return table;
}

}  // namespace warpglass
