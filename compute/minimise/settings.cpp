#include "compute/minimise/settings.h"

namespace warpglass {
namespace {

bool sweeps(const Values& values) { return values.at("method") != "simplex"; }

Parameter slice_parameter(const std::string& axis, std::size_t index) {
  return {.name = "slice_" + axis,
          .label = "Slice at " + axis,
          .help = "The landscape shows x and y, with " + axis +
                  " held at this value. The search is not affected.",
          .effect = Effect::live,
          .applies = [index](const Values& values) { return values.at("bounds").list().size() > index; },
          .slider_for =
              [index](const Values& values) {
                const Value::List& ends = values.at("bounds").list().at(index).list();
                return ends[0].is_number() && ends[1].is_number()
                           ? Interval{ends[0].number(), ends[1].number()}
                           : Interval{-10, 10};
              }};
}

ParameterTable<SearchSettings> make_table() {
  ParameterTable<SearchSettings> table;
  table.group("Landscape");
  table.add(&SearchSettings::slice_z, slice_parameter("z", 2));
  table.add(&SearchSettings::slice_v, slice_parameter("v", 3));
  table.add(&SearchSettings::slice_w, slice_parameter("w", 4));
  table.add(&SearchSettings::function,
            {.name = "function",
             .label = "Function",
             .help = "What to minimise: a formula of x, y, z, v and w, as many as there are bounds.",
             .effect = Effect::recompile});
  table.add(&SearchSettings::bounds,
            {.name = "bounds",
             .label = "Bounds",
             .help = "[low, high] for each of x, y, z, v and w. Their count is the dimension.",
             .effect = Effect::recompile,
             .columns = {"low", "high"}});

  table.group("Search");
  table.add(&SearchSettings::method,
            {.name = "method",
             .label = "Method",
             .help = "Brute force tries every node of a grid. A simplex crawls downhill from a "
                     "random start. The hybrid starts simplexes from the grid's lowest nodes.",
             .choices = {"hybrid", "brute-force", "simplex"}});
  table.add(&SearchSettings::grid,
            {.name = "grid",
             .label = "Grid",
             .help = "Nodes along each axis, both ends included. The work is this to the power "
                     "of the dimension.",
             .effect = Effect::reallocate,
             .limits = {2, 1e7},
             .slider = {8, 512},
             .logarithmic = true,
             .applies = sweeps});
  table.add(&SearchSettings::starts,
            {.name = "starts",
             .label = "Starts",
             .help = "How many simplexes start, or how many of the lowest nodes are kept.",
             .effect = Effect::reallocate,
             .limits = {1, unlimited},
             .slider = {1, 2000},
             .logarithmic = true});
  table.add(&SearchSettings::step,
            {.name = "step",
             .label = "First step",
             .help = "The size of a simplex at a random start. The hybrid's are one grid cell.",
             .limits = {1e-300, 1e300},
             .slider = {0.01, 5},
             .logarithmic = true,
             .applies = std::not_fn(sweeps)});
  table.add(&SearchSettings::seed, {.name = "seed",
                                    .label = "Seed",
                                    .help = "Chooses the random starts.",
                                    .limits = {0, unlimited},
                                    .slider = {1, 100},
                                    .applies = std::not_fn(sweeps)});
  table.add(&SearchSettings::kernels, kernels_parameter());
  return table;
}

}  // namespace

const ParameterTable<SearchSettings>& search_parameters() {
  static const ParameterTable<SearchSettings> table = make_table();
  return table;
}

}  // namespace warpglass
