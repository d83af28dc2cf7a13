// The parameter table of the correlation simulation: each key's label, help, range and effect.
#include "compute/simulations/astronomy/correlation/settings.h"

#include "compute/simulations/astronomy/correlation/pairs/pair_kernels.h"

namespace warpglass::correlation {
namespace {

using Settings = CorrelationSettings;

using Condition = std::function<bool(const Values&)>;

/// Asks a question of the settings that the values' statistic and space make.
Condition when(std::function<bool(const Settings&)> question) {
  return [question = std::move(question)](const Values& values) {
    return question(correlation_parameters().read(
        {{"statistic", values.at("statistic")}, {"space", values.at("space")}}));
  };
}
Condition is(Statistic statistic) {
  return when([statistic](const Settings& settings) { return settings.statistic == statistic; });
}
Condition both(Condition first, Condition second) {
  return [first = std::move(first), second = std::move(second)](const Values& values) {
    return first(values) && second(values);
  };
}

bool is_mock(const Values& values) { return values.at("data") == ""; }
bool has_data(const Values& values) { return !is_mock(values); }
bool makes_randoms(const Values& values) {
  return values.at("randoms") == "" && when(&Settings::uses_randoms)(values);
}
bool makes_points(const Values& values) { return is_mock(values) || makes_randoms(values); }
auto has_footprint(const char* shape) {
  return [shape](const Values& values) { return makes_points(values) && values.at("footprint") == shape; };
}

void add_statistic(ParameterTable<Settings>& table) {
  table.group("Statistic");
  table.add(
      &Settings::statistic,
      {.name = "statistic",
       .label = "Statistic",
       .help = "Angular is w(θ), and cross is w(θ) between two catalogues. Spatial is ξ(r), and projected "
               "is ξ(rp, π) with wp(rp). The two of shear give γt, and ξ+ and ξ−. The others count "
               "triangles, match two catalogues, or find each galaxy's nearest neighbours.",
       .effect = Effect::reallocate,
       .choices = {"angular", "cross", "spatial", "projected", "galaxy-shear", "shear-shear", "triangles",
                   "match", "neighbours"}});
  table.add(&Settings::space, {.name = "space",
                               .label = "Space",
                               .help = "Whether separations are angles on the sky, or distances in 3D.",
                               .effect = Effect::reallocate,
                               .choices = {"sky", "3d"},
                               .applies = when(&Settings::has_choice_of_space)});
  table.add(&Settings::edges, {.name = "edges",
                               .label = "Edges",
                               .help = "The edges of the bins of a triangle's sides, in rising order: "
                                       "degrees on the sky, or distances in 3D.",
                               .limits = {0, 1e30},
                               .applies = is(Statistic::triangles),
                               .default_for = [](const Values& values) {
                                 const auto space = values.find("space");
                                 return space != values.end() && space->second == "3d"
                                            ? Value::List{1, 2, 4, 8, 16}
                                            : Value::List{0.05, 0.1, 0.2, 0.4, 0.8};
                               }});
  table.add(&Settings::k, {.name = "k",
                           .label = "Neighbours",
                           .help = "How many nearest neighbours each galaxy gets.",
                           .effect = Effect::reallocate,
                           .limits = {1, 256},
                           .slider = {1, 20},
                           .applies = is(Statistic::neighbours)});
  table.add(&Settings::match_radius_arcsec,
            {.name = "match_radius",
             .label = "Match radius",
             .unit = "″",
             .help = "A detection is matched if its nearest galaxy is no further away than this.",
             .limits = {1e-6, 648'000},
             .slider = {0.1, 100},
             .logarithmic = true,
             .applies = is(Statistic::match)});
}

void add_bins(ParameterTable<Settings>& table) {
  const Condition counts_pairs = when(&Settings::counts_pairs);
  table.add(&Settings::theta_degrees,
            {.name = "theta",
             .label = "Angles",
             .unit = "°",
             .help = "The first and last edges of the bins. A bin includes its lower edge.",
             .limits = {0, 180},
             .applies = both(counts_pairs, std::not_fn(when(&Settings::is_in_3d)))});
  table.add(&Settings::r, {.name = "r",
                           .label = "Separations",
                           .help = "The first and last edges of the bins of r or rp, in the unit of the "
                                   "distances. From redshifts, that is Mpc/h.",
                           .limits = {0, 1e30},
                           .applies = both(counts_pairs, when(&Settings::is_in_3d))});
  table.add(&Settings::bins, {.name = "bins",
                              .label = "Bins",
                              .help = "How many bins of angle or separation.",
                              .limits = {1, MAX_PAIR_BINS},
                              .slider = {4, 64},
                              .applies = counts_pairs});
  table.add(&Settings::spacing, {.name = "spacing",
                                 .label = "Spacing",
                                 .help = "Equal ratios between the edges, or equal steps.",
                                 .choices = {"log", "linear"},
                                 .applies = counts_pairs});
  table.add(&Settings::pi_max, {.name = "pi_max",
                                .label = "Largest π",
                                .help = "How far apart along the line of sight a pair may be.",
                                .limits = {1e-20, 1e30},
                                .slider = {5, 150},
                                .applies = is(Statistic::projected)});
  table.add(&Settings::pi_bins, {.name = "pi_bins",
                                 .label = "Bins of π",
                                 .help = "How many equal bins lie between 0 and the largest π.",
                                 .limits = {1, 1000},
                                 .slider = {1, 60},
                                 .applies = is(Statistic::projected)});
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
  table.add(&Settings::missing,
            {.name = "missing",
             .label = "Missed in stripes",
             .help = "The survey misses up to this fraction of the galaxies, in stripes of declination. Each "
                     "galaxy that it finds has a weight that makes up for the others.",
             .limits = {0, 0.9},
             .applies = is_mock});
  table.add(&Settings::distances, {.name = "distances",
                                   .label = "Distances",
                                   .unit = "Mpc/h",
                                   .help = "The nearest and furthest that a galaxy of the mock can be.",
                                   .limits = {1e-3, 1e6},
                                   .applies = both(is_mock, when(&Settings::is_in_3d))});
  table.add(&Settings::stretch,
            {.name = "stretch",
             .label = "Stretch",
             .unit = "×",
             .help = "Clusters are this much longer along the line of sight, as their galaxies' motions make "
                     "them seem in a redshift survey.",
             .limits = {0, 100},
             .slider = {0, 10},
             .applies = both(is_mock, when(&Settings::is_in_3d))});
  table.add(&Settings::shape_noise, {.name = "shape_noise",
                                     .label = "Shape noise",
                                     .help = "The scatter that galaxies' own shapes add to each part of the "
                                             "shear. Real surveys have about 0.27.",
                                     .limits = {0, 0.5},
                                     .applies = both(is_mock, when(&Settings::uses_shears))});
  table.add(&Settings::seed, {.name = "seed",
                              .label = "Seed",
                              .help = "Chooses the mock and the randoms.",
                              .limits = {0, unlimited},
                              .slider = {1, 100},
                              .applies = makes_points});
}

void add_counting(ParameterTable<Settings>& table) {
  table.group("Counting");
  table.add(&Settings::method, {.name = "method",
                                .label = "Method",
                                .help = "Brute force measures every pair. Cells skips those whose cells are "
                                        "too far apart, and gets the same answer.",
                                .choices = {"cells", "brute-force"},
                                .applies = std::not_fn(is(Statistic::triangles))});
  table.add(&Settings::regions, {.name = "regions",
                                 .label = "Jackknife",
                                 .help = "The errors come from leaving out each of this many regions of "
                                         "equal area in turn. At 1 there are none.",
                                 .limits = {1, 100},
                                 .slider = {1, 64},
                                 .applies = when(&Settings::counts_pairs)});
  table.add(&Settings::with_acos, {.name = "with_acos",
                                   .label = "Also by acos",
                                   .help = "Count the pairs of galaxies again, by the acos of a float32 dot "
                                           "product, to see what that does to small angles.",
                                   .applies = is(Statistic::angular)});
  Parameter kernels = kernels_parameter();
  kernels.applies = when(&Settings::counts_pairs);
  table.add(&Settings::kernels, kernels);
}

void add_columns(ParameterTable<Settings>& table) {
  const auto add = [&table](std::string Settings::* member, Parameter column, const Condition& applies,
                            const std::string& help = "") {
    column.applies = applies;
    if (!help.empty()) column.help = help;
    table.add(member, std::move(column));
  };
  const auto names = [](const char* key) {
    return [key](const Values& values) { return values.at(key) != ""; };
  };
  const auto has_file = [&](const Values& values) {
    return has_data(values) || values.at("randoms") != "" || values.at("other") != "";
  };
  add(&Settings::ra_column, column_parameter("ra_column", "RA column", "data", {"right ascension"}),
      has_file);
  add(&Settings::dec_column, column_parameter("dec_column", "Dec column", "data", {"declination"}), has_file);
  add(&Settings::weight_column, column_parameter("weight_column", "Weight column", "data", {"weight"}),
      both(has_data, when(&Settings::uses_weights)),
      "The column that holds the weights, by its name or its number from 1; or a formula of several, such as "
      "WEIGHT * WEIGHT_FKP; or none. Left empty, the header decides.");
  const std::string follows =
      " Left empty, it is weight_column if the file has those columns, and otherwise the header decides.";
  add(&Settings::random_weight_column,
      column_parameter("random_weight_column", "Randoms' weights", "randoms", {"weight"}),
      both(names("randoms"), when(&Settings::uses_randoms)), "The same for the randoms." + follows);
  add(&Settings::other_weight_column,
      column_parameter("other_weight_column", "Other's weights", "other", {"weight"}),
      both(names("other"), both(when(&Settings::uses_other), when(&Settings::uses_weights))),
      "The same for the other catalogue." + follows);
  const Condition reads_distances = both(has_data, when(&Settings::is_in_3d));
  add(&Settings::distance_column,
      column_parameter("distance_column", "Distance column", "data", {"distance"}), reads_distances,
      "The column that holds comoving distances, by its name or its number from 1. Left empty, the header "
      "decides.");
  add(&Settings::redshift_column,
      column_parameter("redshift_column", "Redshift column", "data", {"redshift"}), reads_distances,
      "The column that holds redshifts, which are used if it is given or if there are no distances. Left "
      "empty, the header decides.");
  table.add(
      &Settings::omega_matter,
      {.name = "omega_matter",
       .label = "Ωm",
       .help = "The density of matter in the flat universe that turns redshifts into distances, in Mpc/h.",
       .limits = {0, 1},
       .applies = reads_distances});
  const Condition reads_shears = both(has_data, when(&Settings::uses_shears));
  add(&Settings::g1_column, column_parameter("g1_column", "g1 column", "data", {"g1"}), reads_shears,
      "The column that holds g1, which is positive for a stretch from east to west. Left empty, the header "
      "decides.");
  add(&Settings::g2_column, column_parameter("g2_column", "g2 column", "data", {"g2"}), reads_shears,
      "The column that holds g2, which is positive for a stretch from north-west to south-east. Left empty, "
      "the header decides.");
  table.add(&Settings::flip_g1, {.name = "flip_g1",
                                 .label = "Flip g1",
                                 .help = "Change the sign of g1, for a catalogue with the other convention.",
                                 .applies = when(&Settings::uses_shears)});
  table.add(&Settings::flip_g2, {.name = "flip_g2",
                                 .label = "Flip g2",
                                 .help = "Change the sign of g2. With the wrong sign, γt is nearly zero.",
                                 .applies = when(&Settings::uses_shears)});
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
       .effect = Effect::reallocate,
       .applies = when(&Settings::uses_randoms)});
  table.add(
      &Settings::other,
      {.name = "other",
       .label = "Other catalogue",
       .help = "A second catalogue: the one to cross-correlate with, the lenses, or the detections to match.",
       .effect = Effect::reallocate,
       .applies = when(&Settings::uses_other)});
  table.add(&Settings::weighted,
            {.name = "weighted",
             .label = "Use weights",
             .help = "Weight each object as its catalogue says. If this is off, all weigh the same.",
             .applies = when(&Settings::uses_weights)});
  add_columns(table);
}

void add_footprint(ParameterTable<Settings>& table) {
  table.group("Footprint");
  table.add(&Settings::random_ratio, {.name = "random_ratio",
                                      .label = "Randoms a galaxy",
                                      .help = "How many random points are made for each galaxy.",
                                      .effect = Effect::reallocate,
                                      .limits = {0.01, 1e4},
                                      .slider = {0.5, 20},
                                      .logarithmic = true,
                                      .applies = makes_randoms});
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
    add_statistic(result);
    add_bins(result);
    add_mock(result);
    add_counting(result);
    add_catalogues(result);
    add_footprint(result);
    add_sharing_parameters(result);
    return result;
  }();
  return table;
}

}  // namespace warpglass::correlation
