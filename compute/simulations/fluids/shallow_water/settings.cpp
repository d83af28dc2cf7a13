// The labels, limits and help of the shallow-water parameters.
#include "compute/simulations/fluids/shallow_water/settings.h"

namespace warpglass::shallow_water {
namespace {

bool has_terrain(const Values& values) { return !values.at("terrain").text().empty(); }

std::function<bool(const Values&)> has_side(const char* kind) {
  return [kind](const Values& values) {
    return std::ranges::any_of(std::array{"left", "right", "bottom", "top"},
                               [&](const char* side) { return values.at(side) == kind; });
  };
}

void add_terrain_options(ParameterTable<WaterSettings>& table) {
  table.add(&WaterSettings::terrain_cells,
            {.name = "terrain_cells",
             .label = "Most cells",
             .help = "A larger terrain is averaged down to this many cells, or to what fits in memory.",
             .effect = Effect::reallocate,
             .limits = {1, 1e10},
             .slider = {1e4, 1e8},
             .logarithmic = true,
             .applies = has_terrain});
  table.add(&WaterSettings::terrain_units,
            {.name = "terrain_units",
             .label = "Coordinates",
             .help = "What the terrain's x and y are in. auto goes by what the file, or one beside it, says.",
             .choices = {"auto", "metres", "degrees", "feet", "us-feet"},
             .reads = "terrain",
             .applies = has_terrain});
  table.add(&WaterSettings::terrain_height_unit,
            {.name = "terrain_height_unit",
             .label = "Heights in",
             .help = "The unit of the terrain's heights, such as m, cm, ft or us-ft. Left empty, it is the "
                     "one that the file gives, or else m.",
             .reads = "terrain",
             .applies = has_terrain,
             .options_for = [](const Values& /*values*/) {
               return std::vector<std::pair<std::string, Value>>{
                   {"auto", ""},          {"metres", "m"}, {"centimetres", "cm"},
                   {"millimetres", "mm"}, {"feet", "ft"},  {"US survey feet", "us-ft"}};
             }});
  table.add(&WaterSettings::terrain_columns,
            column_parameter("terrain_columns", "Its columns", "terrain", {"x", "y", "z"}));
  table.add(&WaterSettings::terrain_layer,
            {.name = "terrain_layer",
             .label = "Its layer",
             .help = "The number of the band, or the name of the NetCDF variable, that holds the heights.",
             .reads = "terrain",
             .applies = has_terrain});
  table.add(&WaterSettings::terrain_depths,
            {.name = "terrain_depths",
             .label = "Values are depths",
             .help = "The file's values are positive downwards, as on a sea chart.",
             .reads = "terrain",
             .applies = has_terrain});
  table.add(&WaterSettings::terrain_heights,
            {.name = "terrain_heights",
             .label = "Black, white",
             .unit = "m",
             .help = "The heights of a PNG's black and white. Left empty, each level of grey is a metre.",
             .limits = {-1e9, 1e9},
             .may_be_empty = true,
             .applies = has_terrain});
  table.add(&WaterSettings::terrain_spacing,
            {.name = "terrain_spacing",
             .label = "Pixel size",
             .unit = "m",
             .help = "The side of a cell, for a PNG or a TIFF that does not say.",
             .limits = {1e-6, 1e6},
             .slider = {0.1, 1000},
             .logarithmic = true,
             .applies = has_terrain});
}

void add_water(ParameterTable<WaterSettings>& table) {
  table.group("Water");
  table.add(&WaterSettings::gravity, {.name = "gravity",
                                      .label = "Gravity",
                                      .unit = "m/s²",
                                      .help = "Waves travel at the square root of gravity times depth.",
                                      .effect = Effect::live,
                                      .limits = {1e-6, 1e6},
                                      .slider = {1, 25}});
  table.add(&WaterSettings::manning, {.name = "manning",
                                      .label = "Friction",
                                      .unit = "s/∛m",
                                      .help = "Manning's n: about 0.01 for glass, 0.03 for grass, 0.1 for "
                                              "forest. It may be a formula of x, y and bed.",
                                      .effect = Effect::live,
                                      .limits = {0, 10},
                                      .slider = {0, 0.1}});
  table.add(
      &WaterSettings::rain_mm_per_hour,
      {.name = "rain",
       .label = "Rain",
       .unit = "mm/h",
       .help = "It falls on all but walls. A cloudburst is 100. It may be a formula of x, y, t and bed.",
       .effect = Effect::live,
       .limits = {0, 1e9},
       .slider = {0, 2000}});
  table.add(&WaterSettings::sources, {.name = "sources",
                                      .label = "Sources",
                                      .unit = "m, m³/s",
                                      .help = "Water that wells up within a circle, as [[x, y, radius, "
                                              "discharge], …]. The discharge is in m³/s, "
                                              "and may be a formula of t.",
                                      .effect = Effect::live,
                                      .columns = {"x", "y", "radius", "discharge"}});
  table.add(&WaterSettings::drop_height,
            {.name = "drop_height",
             .label = "Drop height",
             .unit = "m",
             .help = "The height of the water that a click drops; brushes do an eighth of it at a time. At 0 "
                     "it is the greatest initial depth.",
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
}

void add_files_and_gauges(ParameterTable<WaterSettings>& table) {
  table.group("Files and gauges");
  table.add(&WaterSettings::terrain, {.name = "terrain",
                                      .label = "Terrain",
                                      .help = "Heights as GeoTIFF, NetCDF, SRTM's HGT, ESRI ASCII, a table "
                                              "or a grey PNG. It replaces the cells, the ranges and the bed.",
                                      .effect = Effect::reallocate});
  table.add(&WaterSettings::refine, {.name = "refine",
                                     .label = "Refine",
                                     .help = "Cells along each axis for one cell of the terrain.",
                                     .effect = Effect::reallocate,
                                     .limits = {0.001, 10'000},
                                     .slider = {0.25, 8},
                                     .logarithmic = true,
                                     .applies = has_terrain});
  add_terrain_options(table);
  table.add(&WaterSettings::wave,
            {.name = "wave",
             .label = "Wave",
             .help = "A table of time and surface level. It drives each side whose boundary "
                     "is 'wave'."});
  table.add(&WaterSettings::time_column, column_parameter("time_column", "Its time", "wave", {"time"}));
  table.add(&WaterSettings::level_column, column_parameter("level_column", "Its level", "wave", {"level"}));
  table.add(&WaterSettings::start_time,
            {.name = "start_time",
             .label = "Start time",
             .help = "The moment in the tables of time at which the run starts, such as 2025-03-01 06:00, or "
                     "a number of seconds. Left empty, tables with dates start it once they have all begun.",
             .reads = "wave"});
  table.add(&WaterSettings::gauges,
            {.name = "gauges",
             .label = "Gauges",
             .unit = "m",
             .help = "Places where the level, depth and velocity are recorded, as "
                     "[[x, y], …] or as longitude and latitude. A name may follow each y.",
             .columns = {"x", "y", "name"},
             .optional_columns = 1,
             .accepts_file = true});
  table.add(&WaterSettings::gauge_columns,
            column_parameter("gauge_columns", "Their columns", "gauges", {"x", "y"}));
  table.add(
      &WaterSettings::sections,
      {.name = "sections",
       .label = "Sections",
       .unit = "m",
       .help =
           "Lines across which the discharge is recorded, as [[x1, y1, x2, y2], …]. A name may follow each. "
           "Flow to the right, as seen from the first end, is positive.",
       .effect = Effect::live,
       .columns = {"x1", "y1", "x2", "y2", "name"},
       .optional_columns = 1});
  table.add(
      &WaterSettings::measured,
      {.name = "measured",
       .label = "Measured",
       .help = "A table of time and then a surface level for each gauge, plotted with the computed ones."});
  Parameter measured_columns =
      column_parameter("measured_columns", "Its columns", "measured", {"time", "each gauge's level"});
  measured_columns.columns.clear();  // There is no fixed number of them.
  table.add(&WaterSettings::measured_columns, measured_columns);
  table.add(&WaterSettings::arrival_rise,
            {.name = "arrival_rise",
             .label = "Arrival rise",
             .unit = "m",
             .help = "The water has arrived where it first stands this much deeper than at the start. At 0 "
                     "it is 1 cm, or less where the waves or the rain are slight.",
             .limits = {0, 1e6},
             .slider = {0.001, 10},
             .logarithmic = true});
}

ParameterTable<WaterSettings> make_table() {
  ParameterTable<WaterSettings> table;
  add_water(table);
  add_files_and_gauges(table);
  add_grid_parameters(
      table,
      {.length_unit = "m",
       .time_unit = "s",
       .quantity = "depth",
       .boundaries = {"wall", "open", "periodic", "fixed", "wave", "inflow", "level"},
       .boundary_help = "A wall reflects. An open side lets waves and rivers out, and holds a sea's level. A "
                        "periodic one wraps to the opposite side, and a fixed one holds its initial state. "
                        "The others follow the wave file, the inflow and the level.",
       .schemes = {"hancock", "minmod", "lax-friedrichs"},
       .cfl_of = [](const std::string& scheme) { return scheme == "hancock" ? 0.45 : 0.25; },
       .scheme_help = "hancock is second order, in one pass over the grid. " + GridWording().scheme_help,
       .grid_applies = std::not_fn(has_terrain)},
      [&table] {
        table.add(&WaterSettings::inflow,
                  {.name = "inflow",
                   .label = "Inflow",
                   .unit = "m²/s",
                   .help = "The discharge through each metre of an inflow side, as a formula of x, y and t. "
                           "Where it is 0, the side is a wall.",
                   .applies = has_side("inflow")});
        table.add(&WaterSettings::level,
                  {.name = "level",
                   .label = "Level",
                   .unit = "m",
                   .help = "The height of the water beyond a level side, as a formula of x, y and t.",
                   .applies = has_side("level")});
      });
  table.add(&WaterSettings::skip_dry,
            {.name = "skip_dry",
             .label = "Skip dry tiles",
             .help = "Pass over the tiles of the grid that no water can reach in this step. The results are "
                     "the same to the bit.",
             .effect = Effect::live,
             .applies = [](const Values& values) { return values.at("kernels") == "tuned"; }});
  table.add(&WaterSettings::well_balanced, {.name = "well_balanced",
                                            .label = "Well balanced",
                                            .help = "Off, the bed's slope is a plain source term. It no "
                                                    "longer cancels the pressure, and a still lake stirs.",
                                            .effect = Effect::live});
  return table;
}

}  // namespace

TerrainOptions WaterSettings::terrain_options(double cells_that_fit) const {
  return {.coordinates = terrain_units,
          .height_unit = terrain_height_unit,
          .depths = terrain_depths,
          .grey_heights = terrain_heights,
          .cell_metres = terrain_spacing,
          .max_cells = std::min(terrain_cells, cells_that_fit),
          .columns = terrain_columns,
          .layer = terrain_layer};
}

const ParameterTable<WaterSettings>& water_parameters() {
  static const ParameterTable<WaterSettings> table = make_table();
  return table;
}

}  // namespace warpglass::shallow_water
