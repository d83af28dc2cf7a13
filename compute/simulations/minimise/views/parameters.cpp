// The parameters that choose which slices and projections of a landscape are shown.
#include "compute/base/format.h"
#include "compute/simulations/minimise/problem/axes.h"

namespace warpglass::minimise {
namespace {

int dimension_of(const Values& values) { return static_cast<int>(names_in(values).size()); }
bool has_hidden_axes(const Values& values) { return dimension_of(values) > 2; }

/// Lists every combination of `count` axes, for a menu.
auto choices_of(int count) {
  return [count](const Values& values) {
    const std::vector<std::string> names = names_in(values);
    std::vector<std::pair<std::string, Value>> options;
    std::vector<int> is_chosen(names.size());
    std::fill_n(is_chosen.begin(), std::min<std::size_t>(count, names.size()), 1);
    for (bool more = true; more; more = std::ranges::prev_permutation(is_chosen).found) {
      std::string label;
      Value::List numbers;
      for (int axis = 0; axis < std::ssize(names); ++axis) {
        if (is_chosen[axis] == 0) continue;
        label += (label.empty() ? "" : ", ") + names[axis];
        numbers.emplace_back(axis + 1);
      }
      options.emplace_back(label, numbers);
    }
    return options;
  };
}

Parameter point_parameter(int axis) {
  return {
      .name = slice_key(axis),
      .label = "Slice at " + usual_axis_names.at(axis),
      .help = formatted("Slices pass through this value of axis {}. The search is not affected.", axis + 1),
      .effect = Effect::live,
      .applies =
          [axis](const Values& values) {
            return dimension_of(values) > axis && values.at("follow") == false;
          },
      .slider_for =
          [axis](const Values& values) {
            const Value::List& ends = values.at("bounds").list().at(axis).list();
            return ends[0].is_number() && ends[1].is_number() ? Interval{ends[0].number(), ends[1].number()}
                                                              : Interval{-10, 10};
          },
      .label_for = [axis](const Values& values) { return "Slice at " + names_in(values).at(axis); }};
}

}  // namespace

void add_view_parameters(ParameterTable<SearchSettings>& table) {
  table.group("Slices and projections");
  table.add(
      &SearchSettings::show,
      {.name = "show",
       .label = "Other axes",
       .help = "The corner plot and the volume show the lowest value over the axes that they leave out, or a "
               "slice through the point. The corner plot has room for both.",
       .effect = Effect::live,
       .choices = {"minimum", "slice", "both"},
       .applies = has_hidden_axes});
  table.add(
      &SearchSettings::pair,
      {.name = "pair",
       .label = "Map of",
       .help = "The two axes of the landscape and the other maps, counted from 1. A click on the corner plot "
               "sets them too.",
       .effect = Effect::live,
       .limits = {1, max_dimensions},
       .applies = has_hidden_axes,
       .options_for = choices_of(2)});
  table.add(
      &SearchSettings::triple,
      {.name = "triple",
       .label = "Volume of",
       .help =
           "The three axes of the volume, counted from 1. A grid search goes along the first, row by row.",
       .effect = Effect::recompile,
       .limits = {1, max_dimensions},
       .applies = [](const Values& values) { return dimension_of(values) > 3; },
       .options_for = choices_of(3)});
  table.add(&SearchSettings::all_pairs,
            {.name = "all_pairs",
             .label = "Map all pairs",
             .help = "Off, a grid search is faster, and maps only the pairs among the "
                     "volume's axes. The other views are then slices.",
             .effect = Effect::recompile,
             .applies = [](const Values& values) {
               return dimension_of(values) > 3 && values.at("study") == "none";
             }});
  table.add(&SearchSettings::follow, {.name = "follow",
                                      .label = "Follow the best",
                                      .help = "Slices pass through the best point, once that has been found.",
                                      .effect = Effect::live});
  int axis = 0;
  for (const auto member : {&SearchSettings::slice_x, &SearchSettings::slice_y, &SearchSettings::slice_z,
                            &SearchSettings::slice_v, &SearchSettings::slice_w})
    table.add(member, point_parameter(axis++));
}

}  // namespace warpglass::minimise
