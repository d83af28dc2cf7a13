// The parameters that choose a fit's data, or make mock data.
#include "compute/base/text.h"
#include "compute/simulations/minimise/settings.h"

namespace warpglass::minimise {
namespace {

bool is_mock(const Values& values) {
  return is_fit(values) && (values.at("data") == Value::List{} || values.at("data") == "");
}
bool has_data(const Values& values) { return is_fit(values) && !is_mock(values); }
bool may_be_table(const Values& values) {
  return has_data(values) || (is_mock(values) && values.at("mock_size").list()[1] == 1);
}

void add_mock(ParameterTable<SearchSettings>& table) {
  table.add(&SearchSettings::planted,
            {.name = "planted",
             .label = "Planted",
             .help = "[[a, b, …]]: with no data, mock data are made from the model at these values.",
             .columns = {"p1", "p2", "p3", "p4", "p5"},
             .optional_columns = 4,
             .applies = is_mock});
  table.add(&SearchSettings::mock_size, {.name = "mock_size",
                                         .label = "Mock size",
                                         .help = "[points, 1] for a table, or the pixels of an image.",
                                         .effect = Effect::reallocate,
                                         .limits = {1, 1 << 20},
                                         .applies = is_mock});
  table.add(&SearchSettings::mock_span,
            {.name = "mock_span",
             .label = "Mock span",
             .help = "A mock table's x are at random within this.",
             .limits = {-1e30, 1e30},
             .applies = [](const Values& values) { return is_mock(values) && may_be_table(values); }});
}

}  // namespace

bool is_fit(const Values& values) { return !trimmed(values.at("model").typed()).empty(); }

void add_fit_parameters(ParameterTable<SearchSettings>& table) {
  table.group("Data");
  table.add(&SearchSettings::data,
            {.name = "data",
             .label = "Data",
             .help = "What the model is fitted to: a table of x, y and perhaps σ, or a FITS image.",
             .columns = {"x", "y", "sigma"},
             .optional_columns = 1,
             .accepts_file = true,
             .applies = is_fit});
  table.add(&SearchSettings::x_column, column_parameter("x_column", "Its x", "data", {"x"}));
  table.add(&SearchSettings::y_column, column_parameter("y_column", "Its y", "data", {"y"}));
  Parameter sigma_column = column_parameter("sigma_column", "Its σ", "data", {"σ"});
  sigma_column.help += " With none, no column is used.";
  table.add(&SearchSettings::sigma_column, sigma_column);
  table.add(
      &SearchSettings::noise,
      {.name = "noise",
       .label = "Noise",
       .help =
           "σ of data that give none, and of mock data. At 0 it is estimated from the best fit's residuals.",
       .limits = {0, 1e30},
       .slider = {0, 3},
       .applies = is_fit});
  table.add(&SearchSettings::close_up,
            {.name = "close_up",
             .label = "Close-up",
             .help = "Show the second grid search, which spans 4σ on each side of the "
                     "best fit, in place of the whole bounds.",
             .effect = Effect::live,
             .applies = is_fit});
  table.add(
      &SearchSettings::region,
      {.name = "region",
       .label = "Region",
       .help = "[[first, last], [first, last]]: the columns and rows of an image to fit, counted from 1.",
       .columns = {"first", "last"},
       .applies = has_data});
  table.add(&SearchSettings::origin,
            {.name = "origin",
             .label = "Origin",
             .help = "Taken from a table's x. A grid search has seven digits, which are "
                     "too few for Julian dates as they stand.",
             .applies = has_data});
  table.add(
      &SearchSettings::fold,
      {.name = "fold",
       .label = "Plot against",
       .help = "A formula of x and the axes' names. To fold a table at its period, use x/P - floor(x/P).",
       .applies = may_be_table});
  add_mock(table);
}

}  // namespace warpglass::minimise
