// The parameters that choose a study, and that quote published results.
#include "compute/simulations/minimise/settings.h"

namespace warpglass::minimise {
namespace {

auto when(const char* key, const char* choice) {
  return [=](const Values& values) { return values.at(key) == choice; };
}
auto in_race_of(const char* budget) {
  return [=](const Values& values) { return values.at("study") == "race" && values.at("budget") == budget; };
}
auto when_given(const char* key) {
  return [=](const Values& values) { return !values.at(key).list().empty(); };
}

}  // namespace

void add_study_parameters(ParameterTable<SearchSettings>& table) {
  table.group("Study");
  table.add(
      &SearchSettings::study,
      {.name = "study",
       .label = "Study",
       .help = "Many searches in place of one: a race of the three methods, brute force on finer and finer "
               "grids, or simplexes under each restart rule.",
       .choices = {"none", "race", "grids", "rules"}});
  table.add(&SearchSettings::budget, {.name = "budget",
                                      .label = "Equal",
                                      .help = "What each method in the race gets the same amount of.",
                                      .choices = {"time", "evaluations"},
                                      .applies = when("study", "race")});
  table.add(&SearchSettings::budget_seconds, {.name = "budget_seconds",
                                              .label = "Time",
                                              .unit = "s",
                                              .help = "For each method.",
                                              .effect = Effect::reallocate,
                                              .limits = {1e-3, 1e6},
                                              .slider = {0.01, 10},
                                              .logarithmic = true,
                                              .applies = in_race_of("time")});
  table.add(&SearchSettings::budget_evaluations, {.name = "budget_evaluations",
                                                  .label = "Evaluations",
                                                  .help = "For each method.",
                                                  .effect = Effect::reallocate,
                                                  .limits = {1e3, 1e18},
                                                  .slider = {1e5, 1e11},
                                                  .logarithmic = true,
                                                  .applies = in_race_of("evaluations")});
  table.add(&SearchSettings::grid_step,
            {.name = "grid_step",
             .label = "Grid step",
             .help = "The grids have its multiples of nodes along an axis, up to the scene's grid.",
             .limits = {1, 1e7},
             .slider = {1, 32},
             .applies = when("study", "grids")});
  table.add(&SearchSettings::printed,
            {.name = "printed",
             .label = "Printed values",
             .help = "Published figures, to be listed beside the measured. A result is a scalar's name, or "
                     "table.column.row.",
             .columns = {"label", "result", "value"},
             .applies = when_given("printed")});
  table.add(
      &SearchSettings::printed_minima,
      {.name = "printed_minima",
       .label = "Printed minima",
       .help =
           "Published minima, as coordinates and perhaps a value. Each is listed beside the nearest that is "
           "found, and a study of grids measures its offsets from them.",
       .columns = {"x", "y", "z", "v", "w", "value"},
       .optional_columns = 5,
       .applies = when_given("printed_minima")});
  table.add(&SearchSettings::printed_rates,
            {.name = "printed_rates",
             .label = "Printed rates",
             .help = "Published evaluations a second, drawn behind the times of a study of grids.",
             .columns = {"label", "rate"},
             .applies = when("study", "grids")});
}

}  // namespace warpglass::minimise
