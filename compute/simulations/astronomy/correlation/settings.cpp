// The parameter table of the correlation simulation: each key's label, help, range and effect.
#include "compute/simulations/astronomy/correlation/settings.h"

#include "compute/simulations/astronomy/correlation/pair_kernels.h"

namespace warpglass::correlation {
namespace {

using Settings = CorrelationSettings;

bool is_mock(const Values& values) { return values.at("data") == ""; }
bool makes_points(const Values& values) { return is_mock(values) || values.at("randoms") == ""; }
auto has_footprint(const char* shape) {
  return [shape](const Values& values) { return makes_points(values) && values.at("footprint") == shape; };
}

void add_mock(ParameterTable<Settings>& table) {
  table.group("Mock galaxies");
  table.add(&Settings::galaxies, {.name = "galaxies",
                                  .label = "Galaxies",
                                  .help = "How many the mock has.",
                                  .effect = Effect::reallocate,
                                  .limits = {2, 2e8},
                                  .slider = {1000, 2e6},
                                  .logarithmic = true,
                                  .applies = is_mock});
  table.add(&Settings::clustered, {.name = "clustered",
                                   .label = "In clusters",
                                   .help = "The share that lie in clusters. The rest are at random.",
                                   .limits = {0, 1},
                                   .applies = is_mock});
  table.add(
      &Settings::cluster_degrees,
      {.name = "cluster_size",
       .label = "Cluster size",
       .unit = "°",
       .help = "Galaxies scatter about a cluster's centre with a σ from a thirtieth of this to all of it.",
       .limits = {1e-7, 20},
       .slider = {0.01, 3},
       .logarithmic = true,
       .applies = is_mock});
  table.add(&Settings::members, {.name = "members",
                                 .label = "Members",
                                 .help = "The mean number in a cluster.",
                                 .limits = {1, 1e9},
                                 .slider = {2, 1000},
                                 .logarithmic = true,
                                 .applies = is_mock});
  table.add(&Settings::seed, {.name = "seed",
                              .label = "Seed",
                              .help = "Chooses the mock and the randoms.",
                              .limits = {0, unlimited},
                              .slider = {1, 100},
                              .applies = makes_points});
}

void add_counting(ParameterTable<Settings>& table) {
  table.group("Pairs");
  table.add(&Settings::theta_degrees,
            {.name = "theta",
             .label = "Angles",
             .unit = "°",
             .help = "The first and last edges of the bins. A bin includes its lower edge.",
             .limits = {0, 180}});
  table.add(&Settings::bins, {.name = "bins",
                              .label = "Bins",
                              .help = "How many bins of angle.",
                              .limits = {1, MAX_ANGLE_BINS},
                              .slider = {4, 64}});
  table.add(&Settings::spacing, {.name = "spacing",
                                 .label = "Spacing",
                                 .help = "Equal ratios between the edges, or equal steps.",
                                 .choices = {"log", "linear"}});
  table.add(&Settings::method, {.name = "method",
                                .label = "Method",
                                .help = "Brute force measures every pair. Cells skips those whose cells are "
                                        "too far apart, and gets the same counts.",
                                .choices = {"cells", "brute-force"}});
  table.add(&Settings::regions, {.name = "regions",
                                 .label = "Jackknife",
                                 .help = "The errors come from leaving out each of this many regions of "
                                         "equal area in turn. At 1 there are none.",
                                 .limits = {1, 100},
                                 .slider = {1, 64}});
  table.add(&Settings::with_acos, {.name = "with_acos",
                                   .label = "Also by acos",
                                   .help = "Count the pairs of galaxies again, by the acos of a float32 dot "
                                           "product, to see what that does to small angles."});
  table.add(&Settings::kernels, kernels_parameter());
}

void add_catalogues(ParameterTable<Settings>& table) {
  table.group("Catalogues");
  table.add(&Settings::data, {.name = "data",
                              .label = "Galaxies",
                              .help = "A catalogue, as text or a FITS table, in place of the mock.",
                              .effect = Effect::reallocate});
  table.add(
      &Settings::randoms,
      {.name = "randoms",
       .label = "Randoms",
       .help =
           "A catalogue of random points with the survey's mask, in place of those made in the footprint.",
       .effect = Effect::reallocate});
  const auto has_file = [](const Values& values) { return !is_mock(values) || values.at("randoms") != ""; };
  for (const auto& [member, name, label, role] :
       {std::tuple(&Settings::ra_column, "ra_column", "RA column", "right ascension"),
        std::tuple(&Settings::dec_column, "dec_column", "Dec column", "declination")}) {
    Parameter column = column_parameter(name, label, "data", {role});
    column.applies = has_file;
    table.add(member, column);
  }
}

void add_footprint(ParameterTable<Settings>& table) {
  table.group("Footprint");
  table.add(&Settings::random_ratio,
            {.name = "random_ratio",
             .label = "Randoms a galaxy",
             .help = "How many random points are made for each galaxy.",
             .effect = Effect::reallocate,
             .limits = {0.01, 1e4},
             .slider = {0.5, 20},
             .logarithmic = true,
             .applies = [](const Values& values) { return values.at("randoms") == ""; }});
  table.add(&Settings::footprint,
            {.name = "footprint",
             .label = "Shape",
             .help = "Where points are made: a box in RA and Dec, or a cap round a centre.",
             .choices = {"box", "cap"},
             .applies = makes_points});
  table.add(
      &Settings::ra,
      {.name = "ra",
       .label = "RA",
       .unit = "°",
       .help = "The box's sides; to cross zero, start below it. Left empty, it holds all of the catalogue.",
       .limits = {-360, 720},
       .may_be_empty = true,
       .applies = has_footprint("box")});
  table.add(&Settings::dec, {.name = "dec",
                             .label = "Dec",
                             .unit = "°",
                             .help = "The box's sides. Left empty, it holds all of the catalogue.",
                             .limits = {-90, 90},
                             .may_be_empty = true,
                             .applies = has_footprint("box")});
  table.add(&Settings::centre, {.name = "centre",
                                .label = "Centre",
                                .unit = "°",
                                .help = "The cap's RA and Dec.",
                                .limits = {-360, 360},
                                .applies = has_footprint("cap")});
  table.add(&Settings::radius_degrees, {.name = "radius",
                                        .label = "Radius",
                                        .unit = "°",
                                        .help = "Of the cap. At 180 it is the whole sky.",
                                        .limits = {1e-6, 180},
                                        .slider = {0.1, 180},
                                        .logarithmic = true,
                                        .applies = has_footprint("cap")});
}

}  // namespace

const ParameterTable<CorrelationSettings>& correlation_parameters() {
  static const auto table = [] {
    ParameterTable<Settings> result;
    add_mock(result);
    add_counting(result);
    add_catalogues(result);
    add_footprint(result);
    return result;
  }();
  return table;
}

}  // namespace warpglass::correlation
