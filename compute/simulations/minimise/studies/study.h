// A study is many searches whose results are compared: a race, a series of grids, or the restart rules.
#pragma once

#include "compute/simulations/minimise/search.h"

namespace warpglass::minimise {

/// One search of a study, and how it went.
struct StudyRun {
  SearchPlan plan;
  int series = 0;        ///< Which of the study's curves or rows it belongs to.
  int size = 0;          ///< The number of nodes along an axis, or of starts.
  bool on_host = false;  ///< It runs on the CPU, whatever the scene's device.
  bool is_shown = true;

  Seconds time{0};  ///< Wall-clock time from its first allocation to its result.
  double evaluations = 0;
  Sample best;
  double success_rate = 0;
};

/// Chooses which searches to run, and reports their results. It keeps no state: each call is given the
/// finished runs.
class Study {
 public:
  virtual ~Study() = default;

  /// Returns the next run, or nothing when the study is over.
  [[nodiscard]] virtual std::optional<StudyRun> next(std::span<const StudyRun> done) const = 0;
  [[nodiscard]] virtual double fraction_done(std::span<const StudyRun> done) const = 0;
  virtual void report(std::span<const StudyRun> done, Snapshot& snapshot) const = 0;
  /// The best sample of the runs whose results count.
  [[nodiscard]] virtual Sample best_of(std::span<const StudyRun> done) const {
    Sample best;
    for (const StudyRun& run : done) best = run.best.value < best.value ? run.best : best;
    return best;
  }
};

// Each throws InputError.
std::unique_ptr<Study> make_race(const Objective& objective, const SearchSettings& settings);
std::unique_ptr<Study> make_grid_study(const Objective& objective, const SearchSettings& settings,
                                       const Definitions& definitions);
std::unique_ptr<Study> make_rule_study(const Objective& objective, const SearchSettings& settings);

/// A plan that draws nothing, and does no more work than a study needs.
inline SearchPlan study_plan(const Problem& problem, const SearchSettings& settings, SearchMethod method,
                             int grid) {
  SearchPlan plan = SearchPlan::of(problem, settings, grid);
  plan.method = method;
  plan.starts.restart = RestartRule::never;
  plan.refine = 0;
  plan.all_pairs = false;
  plan.drawn = 0;
  plan.polished = 4;
  plan.closes_up = false;
  return plan;
}

}  // namespace warpglass::minimise
