// The parameter table's main groups. fit/, studies/ and views/ each add theirs from a parameters.cpp.
#include "compute/simulations/minimise/settings.h"

namespace warpglass::minimise {
namespace {

bool is_one_simplex(const Values& values) { return !values.at("start").list().empty(); }
bool is_one_search(const Values& values) { return !is_one_simplex(values) && values.at("study") == "none"; }
bool uses(const Values& values, const char* method) {
  return is_one_search(values) && values.at("method") == method;
}
bool is_multi_start(const Values& values) { return uses(values, "simplex"); }
bool has_simplexes(const Values& values) {
  return is_one_simplex(values) || is_multi_start(values) || values.at("study") == "race" ||
         values.at("study") == "rules";
}

void add_landscape(ParameterTable<SearchSettings>& table) {
  table.group("Landscape");
  table.add(&SearchSettings::function,
            {.name = "function",
             .label = "Function",
             .help = "What to minimise: a formula of x, y, z, v and w, as many as there are bounds.",
             .effect = Effect::recompile,
             .applies = std::not_fn(is_fit)});
  table.add(
      &SearchSettings::model,
      {.name = "model",
       .label = "Model",
       .help =
           "A formula of the axes' names, and of the data's x (and y, in an image). If there is one, its χ² "
           "against the data is minimised in place of the function.",
       .effect = Effect::recompile,
       .applies = is_fit});
  table.add(
      &SearchSettings::bounds,
      {.name = "bounds",
       .label = "Bounds",
       .help =
           "[low, high] for each axis; their count is the dimension. A row may go on with its own number of "
           "nodes, and \"log\" for equal ratios between them.",
       .effect = Effect::recompile,
       .columns = {"low", "high", "nodes", "spacing"},
       .optional_columns = 2});
}

void add_search(ParameterTable<SearchSettings>& table) {
  table.group("Search");
  table.add(
      &SearchSettings::start,
      {.name = "start",
       .label = "One simplex from",
       .help =
           "[[x, y, …]]: one simplex starts here, a move at a time, in place of the search. Click with the "
           "Simplex tool to set it, and empty it to go back.",
       .columns = {"x", "y", "z", "v", "w"},
       .optional_columns = 4,
       .applies = is_one_simplex});
  table.add(&SearchSettings::method,
            {.name = "method",
             .label = "Method",
             .help = "Brute force tries every node of a grid. A simplex crawls downhill from a "
                     "random start. The hybrid starts simplexes from the grid's lowest nodes.",
             .choices = {"hybrid", "brute-force", "simplex"},
             .applies = is_one_search});
  table.add(
      &SearchSettings::grid,
      {.name = "grid",
       .label = "Grid",
       .help = "Nodes along each axis that has no number of its own, both ends included. The work is this to "
               "the power of the dimension.",
       .effect = Effect::reallocate,
       .limits = {2, 1e7},
       .slider = {8, 512},
       .logarithmic = true,
       .applies = [](const Values& values) {
         return (is_one_search(values) && !is_multi_start(values)) || values.at("study") == "grids";
       }});
  table.add(
      &SearchSettings::starts,
      {.name = "starts",
       .label = "Starts",
       .help = "How many simplexes start, or how many of the lowest nodes are kept.",
       .effect = Effect::reallocate,
       .limits = {1, unlimited},
       .slider = {1, 2000},
       .logarithmic = true,
       .applies =
           [](const Values& values) { return !is_one_simplex(values) && values.at("study") != "grids"; },
       .slider_for =
           [](const Values& values) {
             return Interval{1, is_multi_start(values) || values.at("study") == "rules" ? 1e6 : 2000};
           }});
  table.add(&SearchSettings::refine,
            {.name = "refine",
             .label = "Refine",
             .help = "How many finer grids are laid round each minimum, each with cells a quarter as wide.",
             .limits = {0, 12},
             .applies = [](const Values& values) { return uses(values, "brute-force"); }});
}

void add_simplex(ParameterTable<SearchSettings>& table) {
  table.add(&SearchSettings::step, {.name = "step",
                                    .label = "First step",
                                    .help = "The size of a new simplex; on a log axis, in decades. At 0 it "
                                            "is a tenth of each axis. The hybrid's are one grid cell.",
                                    .limits = {0, 1e30},
                                    .slider = {0.01, 5},
                                    .logarithmic = true,
                                    .applies = has_simplexes,
                                    .former_default = 1});
  table.add(
      &SearchSettings::restart,
      {.name = "restart",
       .label = "Restart",
       .help =
           "Each simplex starts again at random and keeps its best, until one start finds nothing lower, or "
           "a hundred in a row do.",
       .choices = {"never", "first-failure", "hundred-failures"},
       .applies = is_multi_start});
  table.add(
      &SearchSettings::layout,
      {.name = "layout",
       .label = "Start from",
       .help = "Random points, or each pixel of a square map of the basins, in the plane of the landscape.",
       .choices = {"random", "grid"},
       .applies = is_multi_start});
  table.add(&SearchSettings::seed, {.name = "seed",
                                    .label = "Seed",
                                    .help = "Chooses the random starts, and the noise of mock data.",
                                    .limits = {0, unlimited},
                                    .slider = {1, 100},
                                    .applies = [](const Values& values) {
                                      return is_fit(values) ||
                                             (has_simplexes(values) && !is_one_simplex(values));
                                    }});
}

void add_domain(ParameterTable<SearchSettings>& table) {
  table.group("Mask and names");
  table.add(&SearchSettings::valid,
            {.name = "valid",
             .label = "Valid where",
             .help = "A condition such as x^2 + y^2 < 4. Where it fails, the landscape is masked out.",
             .effect = Effect::recompile});
  table.add(
      &SearchSettings::names,
      {.name = "names",
       .label = "Names",
       .help = "The axes' names, with commas between. Left empty they are x, y, z, v, w; in a fit, p1 to p5.",
       .effect = Effect::recompile});
}

ParameterTable<SearchSettings> make_table() {
  ParameterTable<SearchSettings> table;
  add_landscape(table);
  add_search(table);
  add_simplex(table);
  table.add(&SearchSettings::kernels, kernels_parameter());
  add_view_parameters(table);
  add_fit_parameters(table);
  add_domain(table);
  add_study_parameters(table);
  add_sharing_parameters(table);
  return table;
}

}  // namespace

const ParameterTable<SearchSettings>& search_parameters() {
  static const ParameterTable<SearchSettings> table = make_table();
  return table;
}

}  // namespace warpglass::minimise
