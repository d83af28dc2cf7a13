#pragma once

#include "compute/simulations/minimise/search.h"

namespace warpglass::minimise {

/// One search of a study, and how it went.
struct Heat {
  Plan plan;
  int lane = 0;
  int size = 0;          ///< Nodes along an axis, or starts.
  bool on_host = false;  ///< Whatever the scene's device.
  bool is_shown = true;

  Seconds time{0};  ///< On the wall clock, from its first allocation to its result.
  double evaluations = 0;
  Sample best;
  double success_rate = 0;
};

/// Chooses searches, and makes something of their results. It has no state but the heats that it is given.
class Study {
 public:
  virtual ~Study() = default;

  /// Nothing when it is over.
  [[nodiscard]] virtual std::optional<Heat> next(std::span<const Heat> done) const = 0;
  [[nodiscard]] virtual double fraction_done(std::span<const Heat> done) const = 0;
  virtual void report(std::span<const Heat> done, Snapshot& snapshot) const = 0;
  /// The best of the heats whose results count.
  [[nodiscard]] virtual Sample best_of(std::span<const Heat> done) const {
    Sample best;
    for (const Heat& heat : done) best = heat.best.value < best.value ? heat.best : best;
    return best;
  }
};

// Each throws InputError.
std::unique_ptr<Study> make_race(const Objective& objective, const SearchSettings& settings);
std::unique_ptr<Study> make_grid_study(const Objective& objective, const SearchSettings& settings,
                                       const Definitions& definitions);
std::unique_ptr<Study> make_rule_study(const Objective& objective, const SearchSettings& settings);

/// With nothing drawn, and no more done than a study needs.
inline Plan lean_plan(const Problem& problem, const SearchSettings& settings, SearchMethod method, int grid) {
  Plan plan = Plan::of(problem, settings, grid);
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
