// The parameter table of marine acoustics: each key's label, help and range.
#include "compute/simulations/acoustics/settings.h"

namespace warpglass::acoustics {
namespace {

using SettingsTable = ParameterTable<AcousticSettings>;

bool has_fluid_bed(const Values& values) { return values.at("bed") == "fluid"; }

/// The depth of a bed that is not level is unknown here, so the slider then follows the value that it has.
std::function<Interval(const Values&)> down_to_the_bed(const char* key) {
  return [key](const Values& values) {
    const bool is_level = values.at("depth").is_number() && !has_rows(values.at("bathymetry"));
    const double deepest = is_level ? values.at("depth").number() : std::max(5000.0, values.at(key).number());
    return Interval{deepest / 1000, deepest};
  };
}

void add_source(SettingsTable& table) {
  table.group("Source");
  table.add(&AcousticSettings::source_depth, {.name = "source_depth",
                                              .label = "Depth",
                                              .unit = "m",
                                              .help = "How far the source is beneath the surface.",
                                              .limits = {1e-6, 1e6},
                                              .slider = {1, 5000},
                                              .slider_for = down_to_the_bed("source_depth")});
  table.add(&AcousticSettings::source_range,
            {.name = "source_range",
             .label = "Range",
             .unit = "m",
             .help = "Where the source is along the section. It radiates both ways.",
             .limits = {0, 2e7},
             .slider = {0, 1e5},
             .slider_for = [](const Values& values) { return Interval{0, values.at("range").number()}; }});
  table.add(&AcousticSettings::frequency,
            {.name = "frequency",
             .label = "Frequency",
             .unit = "Hz",
             .help = "The source's one tone. It moves the fringes, but not the rays.",
             .limits = {0.01, 1e8},
             .slider = {20, 5000},
             .logarithmic = true});
}

void add_water(SettingsTable& table) {
  table.group("Water");
  table.add(&AcousticSettings::range, {.name = "range",
                                       .label = "Length",
                                       .unit = "m",
                                       .help = "The section runs from r = 0 to this range.",
                                       .limits = {1e-3, 2e7},
                                       .slider = {500, 3e5},
                                       .logarithmic = true});
  table.add(&AcousticSettings::sound_speed,
            {.name = "sound_speed",
             .label = "Sound speed",
             .unit = "m/s",
             .help = "A formula of the range r and the depth z, both in metres.",
             .replaces = "profiles",
             .applies = [](const Values& values) { return !has_rows(values.at("profiles")); }});
  table.add(
      &AcousticSettings::profiles,
      {.name = "profiles",
       .label = "Measured profiles",
       .help =
           "Takes the place of sound_speed: a file, or rows of [depth, speed]. Several casts each need their "
           "range, as a third column.",
       .columns = {"depth", "speed", "range"},
       .optional_columns = 1,
       .accepts_file = true});
  table.add(&AcousticSettings::profile_columns,
            column_parameter("profile_columns", "Their columns", "profiles", {"depth", "speed", "range"}));
  table.add(
      &AcousticSettings::absorption,
      {.name = "absorption",
       .label = "Absorption",
       .help = "Whether sea water itself absorbs sound, by Thorp's formula. At 1 kHz that is 0.07 dB/km.",
       .choices = {"none", "thorp"}});
}

void add_bed(SettingsTable& table) {
  table.group("Sea bed");
  table.add(&AcousticSettings::depth,
            {.name = "depth",
             .label = "Depth",
             .unit = "m",
             .help = "The depth of the water: a number, or a formula of the range r.",
             .limits = {1e-4, 1e6},
             .slider = {20, 6000},
             .logarithmic = true,
             .replaces = "bathymetry",
             .applies = [](const Values& values) { return !has_rows(values.at("bathymetry")); }});
  table.add(
      &AcousticSettings::bathymetry,
      {.name = "bathymetry",
       .label = "Measured depths",
       .help =
           "Takes the place of depth: a file, or rows of [range, depth], which are joined by straight lines.",
       .columns = {"range", "depth"},
       .accepts_file = true});
  table.add(&AcousticSettings::bathymetry_columns,
            column_parameter("bathymetry_columns", "Their columns", "bathymetry", {"range", "depth"}));
  table.add(&AcousticSettings::bed, {.name = "bed",
                                     .label = "Kind",
                                     .help = "A fluid sediment reflects shallow rays better than steep ones. "
                                             "A rigid bed reflects all the sound, and an absorbing one none.",
                                     .choices = {"fluid", "rigid", "absorbing"}});
  table.add(
      &AcousticSettings::bed_speed,
      {.name = "bed_speed",
       .label = "Sound speed",
       .unit = "m/s",
       .help = "The sound speed in the sediment: about 1575 for silt, 1650 for sand and 1800 for gravel.",
       .limits = {100, 1e4},
       .slider = {1450, 2500},
       .applies = has_fluid_bed});
  table.add(&AcousticSettings::bed_density, {.name = "bed_density",
                                             .label = "Density",
                                             .help = "The sediment's density, as a multiple of the water's.",
                                             .limits = {0.1, 20},
                                             .slider = {1, 3},
                                             .applies = has_fluid_bed});
  table.add(&AcousticSettings::bed_attenuation,
            {.name = "bed_attenuation",
             .label = "Attenuation",
             .unit = "dB/λ",
             .help = "What sound loses in the sediment, in decibels for each wavelength.",
             .limits = {0, 20},
             .slider = {0, 2},
             .applies = has_fluid_bed});
}

void add_beams(SettingsTable& table) {
  table.group("Beams");
  table.add(&AcousticSettings::fan,
            {.name = "fan",
             .label = "Fan",
             .unit = "°",
             .help = "Sound leaves the source at up to this angle above and below the level. Over a rigid "
                     "bed the default is 85.",
             .limits = {0.01, 90},
             .slider = {1, 90},
             // Over a rigid bed the steepest rays never fade, and would take nearly all the time.
             .default_for = [](const Values& values) { return values.at("bed") == "rigid" ? 85 : 90; }});
  table.add(&AcousticSettings::beams,
            {.name = "beams",
             .label = "Beams",
             .help = "How many rays carry the sound each way. At 0, there are enough for a converged answer.",
             .limits = {0, max_beams},
             .slider = {0, 4000}});
  table.add(&AcousticSettings::sum, {.name = "sum",
                                     .label = "Sum",
                                     .help = "A coherent sum adds pressures, which interfere. An incoherent "
                                             "one adds intensities, as for a band of noise.",
                                     .choices = {"coherent", "incoherent"}});
  table.add(&AcousticSettings::pixels,
            {.name = "pixels",
             .label = "Pixels",
             .help = "The picture's columns and rows. Each pixel is a receiver at its centre.",
             .effect = Effect::reallocate,
             .limits = {1, 16'384},
             .slider = {64, 2048}});
}

void add_readings(SettingsTable& table) {
  table.group("Readings");
  table.add(&AcousticSettings::receivers,
            {.name = "receivers",
             .label = "Receivers",
             .unit = "m",
             .help = "Points at which the loss is wanted, as [[range, depth], …] or a file.",
             .columns = {"range", "depth"},
             .accepts_file = true});
  table.add(&AcousticSettings::receiver_columns,
            column_parameter("receiver_columns", "Their columns", "receivers", {"range", "depth"}));
  table.add(&AcousticSettings::plot_depth, {.name = "plot_depth",
                                            .label = "Plot at depth",
                                            .unit = "m",
                                            .help = "The loss is plotted along the row of pixels nearest to "
                                                    "this depth. At 0, that is the source's depth.",
                                            .effect = Effect::live,
                                            .limits = {0, 1e6},
                                            .slider = {0, 5000},
                                            .is_view = true,
                                            .slider_for = down_to_the_bed("plot_depth")});
  table.add(&AcousticSettings::show_rays, {.name = "show_rays",
                                           .label = "Draw rays",
                                           .help = "Draws the rays of the table `rays` over the loss.",
                                           .effect = Effect::live,
                                           .is_view = true});
  table.add(&AcousticSettings::ray_fan,
            {.name = "ray_fan",
             .label = "Their fan",
             .unit = "°",
             .help = "The steepest of the rays that are drawn and listed, if the fan is as wide.",
             .limits = {0, 89.9},
             .slider = {0, 60}});
  table.add(&AcousticSettings::ray_spacing, {.name = "ray_spacing",
                                             .label = "Their spacing",
                                             .unit = "°",
                                             .help = "Those rays leave at every multiple of this angle.",
                                             .limits = {0.05, 90},
                                             .slider = {0.25, 10},
                                             .logarithmic = true});
}

}  // namespace

const ParameterTable<AcousticSettings>& acoustic_parameters() {
  static const SettingsTable table = [] {
    SettingsTable made;
    for (const auto add : {add_source, add_water, add_bed, add_beams, add_readings}) add(made);
    return made;
  }();
  return table;
}

}  // namespace warpglass::acoustics
