// The parameter table of microlensing: each key's label, help, range and effect.
#include "compute/simulations/astronomy/microlensing/settings.h"

namespace warpglass::microlensing {
namespace {

bool has_random_stars(const Values& values) {
  return values.at("stars") == Value::List{} || values.at("stars") == "";
}

using LensTable = ParameterTable<LensSettings>;

std::function<bool(const Values&)> when(const char* key, const Value& value) {
  return [key, value](const Values& values) { return values.at(key) == value; };
}

void add_lens(LensTable& table) {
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
}

void add_motion(LensTable& table) {
  table.group("Motion");
  table.add(&LensSettings::dispersion,
            {.name = "dispersion",
             .label = "Random speed",
             .help = "The spread of the stars' own velocities along each axis, in θE for each unit of time. "
                     "Raise it, and the map becomes a film.",
             .limits = {0, 1e3},
             .slider = {0, 0.5}});
  table.add(&LensSettings::velocity,
            {.name = "velocity",
             .label = "Bulk velocity",
             .help = "The velocity that all stars share, in θE for each unit of time.",
             .limits = {-1e3, 1e3}});
  table.add(&LensSettings::end_time, {.name = "end_time",
                                      .label = "End time",
                                      .help = "How long moving stars are followed.",
                                      .effect = Effect::live,
                                      .limits = {0, 1e9},
                                      .slider = {1, 100},
                                      .logarithmic = true,
                                      .applies = [](const Values& values) {
                                        return values.at("dispersion") != 0 ||
                                               values.at("velocity") != Value::pair(0, 0);
                                      }});
}

void add_map(LensTable& table) {
  table.group("Map");
  table.add(&LensSettings::width, {.name = "width",
                                   .label = "Width",
                                   .unit = "θE",
                                   .help = "The side of the map, in Einstein radii.",
                                   .limits = {1e-3, 1e4},
                                   .slider = {1, 50},
                                   .logarithmic = true});
  table.add(&LensSettings::margin, {.name = "margin",
                                    .label = "Margin",
                                    .unit = "θE",
                                    .help = "Rays are also aimed at least this far outside the map, since "
                                            "stars bend some of them in. Heavy stars widen it.",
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
             .limits = {1e-3, 1e12},
             .slider = {1, 2000},
             .logarithmic = true});
  table.add(
      &LensSettings::zoom,
      {.name = "zoom",
       .label = "Zoom",
       .help =
           "Spends all the pixels on this share of the width, with the same stars. The mouse wheel sets it.",
       .limits = {1, 1e4},
       .slider = {1, 1000},
       .logarithmic = true});
  table.add(&LensSettings::centre, {.name = "centre",
                                    .label = "Centre",
                                    .unit = "θE",
                                    .help = "The middle of a zoomed map. It is kept within the width.",
                                    .limits = {-1e4, 1e4}});
  table.add(&LensSettings::image_zoom, {.name = "image_zoom",
                                        .label = "Image zoom",
                                        .help = "Looks more closely at the image plane.",
                                        .effect = Effect::live,
                                        .limits = {1, 1e4},
                                        .slider = {1, 100},
                                        .logarithmic = true});
  table.add(&LensSettings::image_centre, {.name = "image_centre",
                                          .label = "Image centre",
                                          .unit = "θE",
                                          .help = "The middle of a zoomed image plane.",
                                          .effect = Effect::live,
                                          .limits = {-1e7, 1e7}});
}

void add_stars(LensTable& table) {
  table.group("Stars");
  const auto has_equal_masses = when("masses", "equal");
  table.add(&LensSettings::masses, {.name = "masses",
                                    .label = "Masses",
                                    .help = "All alike; evenly spread; Salpeter's power law of −2.35; or "
                                            "Kroupa's, which flattens below 0.5 and 0.08 Suns.",
                                    .choices = {"equal", "uniform", "salpeter", "kroupa"},
                                    .applies = has_random_stars});
  table.add(
      &LensSettings::mass,
      {.name = "mass",
       .label = "Mass",
       .unit = "Suns",
       .help = "Of each random star, and of one that a click adds. θE is the Einstein radius of one Sun.",
       .limits = {1e-6, 1e6},
       .slider = {0.05, 10},
       .logarithmic = true,
       .applies = has_equal_masses});
  table.add(&LensSettings::mass_range, {.name = "mass_range",
                                        .label = "Mass range",
                                        .unit = "Suns",
                                        .help = "The lightest and the heaviest star.",
                                        .limits = {1e-6, 1e6},
                                        .applies = std::not_fn(has_equal_masses)});
  table.add(&LensSettings::field_radius,
            {.name = "field_radius",
             .label = "Field radius",
             .unit = "θE",
             .help = "Random stars fill a disc of about this radius, if the shooting rectangle needs less.",
             .limits = {0, 1e6},
             .slider = {0, 2000},
             .applies = has_random_stars});
  table.add(&LensSettings::stars, {.name = "stars",
                                   .label = "Stars",
                                   .help = "A file or a list of [x, y, mass], in place of the random field.",
                                   .columns = {"x", "y", "mass"},
                                   .accepts_file = true});
  table.add(&LensSettings::star_columns,
            column_parameter("star_columns", "Their columns", "stars", {"x", "y", "mass"}));
  table.add(&LensSettings::added_stars,
            {.name = "added_stars",
             .label = "Added stars",
             .help = "More stars, which stay at rest. The Add star tool writes this.",
             .columns = {"x", "y", "mass"}});
  table.add(&LensSettings::moved_stars, {.name = "moved_stars",
                                         .label = "Moved stars",
                                         .help = "A star's number, from 1, and how far it has been dragged.",
                                         .columns = {"star", "dx", "dy"}});
}

void add_source(LensTable& table) {
  table.group("Source");
  table.add(&LensSettings::source_shape, {.name = "source_shape",
                                          .label = "Shape",
                                          .help = "A Gaussian, or a uniform disc.",
                                          .effect = Effect::live,
                                          .choices = {"gaussian", "disc"}});
  table.add(
      &LensSettings::source_size,
      {.name = "source_size",
       .label = "Size",
       .unit = "θE",
       .help = "A Gaussian's σ, or a disc's radius. A larger source blurs the caustics, and flares less.",
       .effect = Effect::live,
       .limits = {1e-9, 1e4},
       .slider = {0.005, 1},
       .logarithmic = true});
  table.add(
      &LensSettings::source_sizes,
      {.name = "source_sizes",
       .label = "Sizes",
       .help =
           "How many sources get a light curve beside the point's, each three times the size of the last.",
       .effect = Effect::live,
       .limits = {0, 5}});
  table.add(&LensSettings::source,
            {.name = "source",
             .label = "Place",
             .unit = "θE",
             .help = "Where the source lies whose images the image plane shows. Drag its ring on the map.",
             .effect = Effect::live,
             .limits = {-1e4, 1e4}});
  table.add(&LensSettings::track, {.name = "track",
                                   .label = "Track",
                                   .unit = "θE",
                                   .help = "The two ends of the light curves' path. With none, it is the "
                                           "middle row. The Track tool draws one.",
                                   .effect = Effect::live,
                                   .columns = {"x", "y"}});
}

void add_units(LensTable& table) {
  table.group("Physical units");
  const auto add_redshift = [&](double LensSettings::* member, const char* name, const char* label) {
    table.add(member, {.name = name,
                       .label = label,
                       .help = "With both redshifts, results also come in physical units, for a flat "
                               "universe. They replace the distances.",
                       .effect = Effect::live,
                       .limits = {0, 1100},
                       .slider = {0, 4}});
  };
  add_redshift(&LensSettings::lens_redshift, "lens_redshift", "Lens redshift");
  add_redshift(&LensSettings::source_redshift, "source_redshift", "Source redshift");
  const auto has_distances = when("source_redshift", 0);
  table.add(&LensSettings::hubble_km_s_mpc, {.name = "hubble",
                                             .label = "Hubble constant",
                                             .unit = "km/s/Mpc",
                                             .help = "It turns the redshifts into distances.",
                                             .effect = Effect::live,
                                             .limits = {1, 1000},
                                             .slider = {60, 80},
                                             .applies = std::not_fn(has_distances)});
  table.add(&LensSettings::omega_matter,
            {.name = "omega_matter",
             .label = "Matter Ωm",
             .help = "The density of matter today. The rest is a cosmological constant.",
             .effect = Effect::live,
             .limits = {0.01, 1},
             .applies = std::not_fn(has_distances)});
  const auto add_distance = [&](double LensSettings::* member, const char* name, const char* label,
                                const char* help) {
    table.add(member, {.name = name,
                       .label = label,
                       .unit = "Mpc",
                       .help = help,
                       .effect = Effect::live,
                       .limits = {0, 1e5},
                       .slider = {0, 2000},
                       .applies = has_distances});
  };
  add_distance(
      &LensSettings::lens_distance_mpc, "lens_distance", "To the lens",
      "An angular-diameter distance. With this and the source's, results also come in physical units.");
  add_distance(&LensSettings::source_distance_mpc, "source_distance", "To the source",
               "An angular-diameter distance.");
  add_distance(&LensSettings::distance_between_mpc, "distance_between", "Between them",
               "The angular-diameter distance from the lens to the source. A lens within 40 Mpc needs none: "
               "it is then the difference of the other two.");
  table.add(&LensSettings::speed_km_s,
            {.name = "source_speed",
             .label = "Source speed",
             .unit = "km/s",
             .help = "The source's effective speed across the map, which turns the track into years.",
             .effect = Effect::live,
             .limits = {1e-3, 1e6},
             .slider = {10, 10000},
             .logarithmic = true});
}

void add_method(LensTable& table) {
  table.group("Method");
  table.add(&LensSettings::method,
            {.name = "method",
             .label = "Method",
             .help = "direct sums every star's pull on every ray. tree lumps far stars together, for each "
                     "ray. fast sums far stars once for a whole tile of rays.",
             .choices = {"fast", "tree", "direct"}});
  table.add(&LensSettings::accuracy_pixels,
            {.name = "accuracy",
             .label = "Accuracy",
             .unit = "pixels",
             .help = "No ray lands further than this from where a direct sum would put it.",
             .limits = {0.002, 10},
             .slider = {0.002, 1},
             .logarithmic = true,
             .applies = when("method", "fast")});
  table.add(&LensSettings::opening_angle,
            {.name = "opening_angle",
             .label = "Opening angle",
             .help = "A group of stars counts as one once its diameter over its distance is less than this.",
             .limits = {0.05, 1.5},
             .slider = {0.1, 1},
             .applies = when("method", "tree")});
  Parameter kernels = kernels_parameter();
  kernels.applies = when("method", "direct");
  table.add(&LensSettings::kernels, kernels);
  table.add(&LensSettings::max_stretch,
            {.name = "most_stretch",
             .label = "Most stretch",
             .help = "The shooting rectangle grows as 1/|1 − κ ± γ|. Above 0, this caps that factor, and a "
                     "lens that needs more loses light.",
             .limits = {0, 1e6},
             .slider = {0, 200},
             .former_default = 20});
  table.add(&LensSettings::race_stars,
            {.name = "race_stars",
             .label = "Race up to",
             .unit = "stars",
             .help = "Above 0, times all three methods on ever wider maps, up to this many stars.",
             .limits = {0, 1e8},
             .slider = {0, 1 << 20}});
}

LensTable make_table() {
  LensTable table;
  for (const auto add : {add_lens, add_source, add_map, add_stars, add_motion, add_units, add_method})
    add(table);
  add_sharing_parameters(table);
  return table;
}

}  // namespace

const ParameterTable<LensSettings>& lens_parameters() {
  static const ParameterTable<LensSettings> table = make_table();
  return table;
}

}  // namespace warpglass::microlensing
