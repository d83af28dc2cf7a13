#include "compute/shallow_water/settings.h"

namespace warpglass {
namespace {

bool has_terrain(const Values& values) { return !values.at("terrain").text().empty(); }

ParameterTable<WaterSettings> make_table() {
  ParameterTable<WaterSettings> table;
  table.group("Water");
  table.add(&WaterSettings::gravity, {.name = "gravity",
                                      .label = "Gravity",
                                      .unit = "m/s²",
                                      .help = "Waves travel at the square root of gravity times depth.",
                                      .effect = Effect::live,
                                      .limits = {1e-6, 1e6},
                                      .slider = {1, 25}});
  table.add(&WaterSettings::manning,
            {.name = "manning",
             .label = "Friction",
             .unit = "s/∛m",
             .help = "Manning's n: about 0.01 for glass, 0.03 for grass, 0.1 for forest.",
             .effect = Effect::live,
             .limits = {0, 10},
             .slider = {0, 0.1}});
  table.add(&WaterSettings::drop_height,
            {.name = "drop_height",
             .label = "Drop height",
             .unit = "m",
             .help = "The height of the water that a click drops. At 0 it is the "
                     "greatest initial depth.",
             .effect = Effect::live,
             .limits = {0, 1e6},
             .slider = {0.01, 100},
             .logarithmic = true});

  table.group("Initial state");
  table.add(&WaterSettings::bed, {.name = "bed",
                                  .label = "Bed",
                                  .unit = "m",
                                  .help = "The height of the ground, as a formula of x and y.",
                                  .applies = std::not_fn(has_terrain)});
  table.add(&WaterSettings::surface,
            {.name = "surface",
             .label = "Surface",
             .unit = "m",
             .help = "The height of the water, as a formula of x, y and bed. Where it is "
                     "below the bed, the land is dry."});
  table.add(
      &WaterSettings::u,
      {.name = "u", .label = "Velocity u", .unit = "m/s", .help = "The velocity along x, as a formula."});
  table.add(
      &WaterSettings::v,
      {.name = "v", .label = "Velocity v", .unit = "m/s", .help = "The velocity along y, as a formula."});

  table.group("Files and gauges");
  table.add(&WaterSettings::terrain,
            {.name = "terrain",
             .label = "Terrain",
             .help = "An ESRI ASCII grid of heights in metres. It replaces the cells, the "
                     "ranges and the bed.",
             .effect = Effect::reallocate});
  table.add(&WaterSettings::refine, {.name = "refine",
                                     .label = "Refine",
                                     .help = "Cells along each axis for one cell of the terrain.",
                                     .effect = Effect::reallocate,
                                     .limits = {0.001, 10'000},
                                     .slider = {0.25, 8},
                                     .logarithmic = true,
                                     .applies = has_terrain});
  table.add(&WaterSettings::wave,
            {.name = "wave",
             .label = "Wave",
             .help = "A table of time and surface level. It drives each side whose boundary "
                     "is 'wave'."});
  table.add(&WaterSettings::gauges, {.name = "gauges",
                                     .label = "Gauges",
                                     .unit = "m",
                                     .help = "Places where the surface level is recorded, as [[x, y], …].",
                                     .columns = {"x", "y"},
                                     .accepts_file = true});

  add_grid_parameters(table, {.length_unit = "m",
                              .time_unit = "s",
                              .amount = "depth",
                              .boundaries = {"wall", "open", "periodic", "fixed", "wave"},
                              .grid_applies = std::not_fn(has_terrain)});
  return table;
}

}  // namespace

const ParameterTable<WaterSettings>& water_parameters() {
  static const ParameterTable<WaterSettings> table = make_table();
  return table;
}

}  // namespace warpglass
