// A minimisation's parameters, as a plain struct. The parameter table gives each its help text.
#pragma once

#include "compute/core/sharing/settings.h"
#include "compute/core/simulation.h"

namespace warpglass::minimise {

enum class SearchMethod : std::uint8_t { hybrid, brute_force, simplex };
enum class RestartRule : std::uint8_t { never, first_failure, hundred_failures };
enum class StartLayout : std::uint8_t { random, grid };
/// What a view does with the axes that it does not show.
enum class Reduction : std::uint8_t { minimum, slice, both };
enum class StudyKind : std::uint8_t { none, race, grids, rules };
enum class RaceBudget : std::uint8_t { time, evaluations };

struct SearchSettings : SharingSettings {
  FormulaText function{"sin(x) * cos(y) / sqrt(1 + x^2 + y^2)"};
  Rows bounds{Value::pair(Value::pair(-10, 10), Value::pair(-10, 10))};
  FormulaText valid{"1"};
  std::string names;

  SearchMethod method = SearchMethod::hybrid;
  int grid = 64;
  int starts = 100;
  int refine = 0;
  double step = 0;
  RestartRule restart = RestartRule::never;
  StartLayout layout = StartLayout::random;
  Rows start;
  int seed = 1;
  Kernels kernels = Kernels::tuned;

  Reduction show = Reduction::minimum;
  Size pair{1, 2};
  Size3 triple{1, 2, 3};
  bool all_pairs = true;
  bool follow = true;
  double slice_x = 0;
  double slice_y = 0;
  double slice_z = 0;
  double slice_v = 0;
  double slice_w = 0;

  FormulaText model;
  Rows data;
  std::string x_column;
  std::string y_column;
  std::string sigma_column;
  Rows region;
  double origin = 0;
  double noise = 0;
  FormulaText fold{"x"};
  bool close_up = true;
  Rows planted;
  Size mock_size{100, 1};
  Interval mock_span{0, 1};

  StudyKind study = StudyKind::none;
  RaceBudget budget = RaceBudget::time;
  double budget_seconds = 1;
  double budget_evaluations = 1e7;
  int grid_step = 8;
  Rows printed;
  Rows printed_minima;
  Rows printed_rates;
};

const ParameterTable<SearchSettings>& search_parameters();

/// Whether the scene fits a model. This decides which parameters apply.
bool is_fit(const Values& values);

void add_fit_parameters(ParameterTable<SearchSettings>& table);
void add_view_parameters(ParameterTable<SearchSettings>& table);
void add_study_parameters(ParameterTable<SearchSettings>& table);

}  // namespace warpglass::minimise
