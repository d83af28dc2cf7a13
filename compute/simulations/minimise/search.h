#pragma once

#include "compute/simulations/minimise/brute_force/refinement.h"
#include "compute/simulations/minimise/brute_force/sweep.h"
#include "compute/simulations/minimise/fit/errors.h"
#include "compute/simulations/minimise/minima.h"
#include "compute/simulations/minimise/simplex/crowd.h"

namespace warpglass::minimise {

/// All that decides what one search does.
struct Plan {
  /// Throws InputError. Axes that have their own number of nodes keep their ratio to the settings' grid.
  static Plan of(const Problem& problem, const SearchSettings& settings, int grid);

  SearchMethod method = SearchMethod::hybrid;
  std::vector<Ruler> rulers;
  std::vector<int> order;  ///< In which a sweep takes the axes.
  Starts starts;           ///< Its count is also how many nodes a sweep keeps.
  int refine = 0;
  bool all_pairs = true;
  std::size_t drawn = 128;
  std::size_t polished = 1024;  ///< Of the minima that random starts find.
  bool closes_up = true;        ///< On the best fit.
};

/// One search, stage by stage. A copy is a checkpoint.
///
///   brute force   sweep, descend to the lowest nodes, perhaps refine
///   hybrid        sweep, descend, polish the lowest nodes
///   simplex       wander from many starts, polish the distinct ends
///
/// A polished fit then gets its errors, and a second sweep that spans them.
class Search {
 public:
  /// Throws InputError if it would not fit.
  Search(Objective objective, Plan plan);

  /// One batch of work, going no further than `share` of the whole.
  void advance(double fraction, Seconds budget, Kernels kernels);

  [[nodiscard]] bool finished() const { return stage_ == stages_.size(); }
  [[nodiscard]] double fraction_done() const;
  [[nodiscard]] double evaluations() const;
  [[nodiscard]] double bytes() const;
  [[nodiscard]] const Plan& plan() const { return plan_; }

  /// Up to `most` of the distinct minima as they stand, lowest first. While simplexes wander, only the
  /// lowest.
  [[nodiscard]] std::vector<Sample> minima(std::size_t most = SIZE_MAX) const;
  /// The lowest point when the last stage ended.
  [[nodiscard]] std::optional<Sample> settled_best() const;
  /// The lowest value that each start has reached; once finished, that of its minimum.
  [[nodiscard]] std::vector<double> values_reached() const;

  // Each is null until its stage has begun, or ended.
  [[nodiscard]] const Sweep* sweep() const { return pointer_to(sweep_); }
  [[nodiscard]] const Sweep* close_up() const { return pointer_to(close_up_); }
  [[nodiscard]] const Refinement* refinement() const { return pointer_to(refinement_); }
  [[nodiscard]] const Crowd* crowd() const { return wanderers_ ? &*wanderers_ : pointer_to(polishers_); }
  [[nodiscard]] const FitErrors* errors() const { return pointer_to(errors_); }
  [[nodiscard]] const std::vector<Sample>* lowest_nodes() const { return lowest_.get(); }
  /// Which minimum each start, or each of the lowest nodes, has led to.
  [[nodiscard]] const Grouping* ends() const { return ends_.get(); }

 private:
  enum class Stage : std::uint8_t { sweep, descend, refine, wander, polish, close_up };

  template <class T>
  static const T* pointer_to(const std::optional<T>& part) {
    return part ? &*part : nullptr;
  }

  [[nodiscard]] bool is_at(Stage stage) const { return !finished() && stages_[stage_].first == stage; }
  [[nodiscard]] Interval shares_of_stage() const {
    return {stage_ > 0 ? stages_[stage_ - 1].second : 0, stages_[stage_].second};
  }
  /// Says whether the stage is over.
  bool work(double fraction, Seconds budget, Kernels kernels);
  void after_descent(std::vector<Sample> nodes);
  void after_wandering(const std::vector<Sample>& standings);
  void after_polishing();
  [[nodiscard]] Grouping polished_ends() const;
  [[nodiscard]] Grouping refined_ends() const;

  Objective objective_;
  Plan plan_;
  std::vector<std::pair<Stage, double>> stages_;  ///< With the share at which each ends.
  std::size_t stage_ = 0;
  std::optional<Sweep> sweep_;
  std::optional<Descent> descent_;
  std::optional<Refinement> refinement_;
  std::optional<Crowd> wanderers_;
  std::optional<Crowd> polishers_;
  std::optional<FitErrors> errors_;
  std::optional<Sweep> close_up_;
  std::shared_ptr<const std::vector<Sample>> lowest_;
  std::shared_ptr<const Grouping> ends_;
};

/// The share of the values that are within the margin of the lowest.
double success_rate_of(const Problem& problem, std::span<const double> values);

}  // namespace warpglass::minimise
