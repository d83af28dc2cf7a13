// One search for a minimum, by brute force, by Nelder–Mead simplexes, or by a hybrid of the two.
#pragma once

#include "compute/simulations/minimise/brute_force/grid_search.h"
#include "compute/simulations/minimise/brute_force/refinement.h"
#include "compute/simulations/minimise/fit/errors.h"
#include "compute/simulations/minimise/minima.h"
#include "compute/simulations/minimise/simplex/multi_start.h"

namespace warpglass::minimise {

/// Everything that decides what one search does.
struct SearchPlan {
  /// `grid` is the number of nodes along an axis. An axis with its own number of nodes keeps its ratio to the
  /// settings' grid. Throws InputError.
  static SearchPlan of(const Problem& problem, const SearchSettings& settings, int grid);

  SearchMethod method = SearchMethod::hybrid;
  std::vector<GridAxis> grid_axes;
  std::vector<int> order;  ///< The order in which a grid search takes the axes.
  Starts starts;           ///< Its count is also how many nodes a grid search keeps.
  int refine = 0;
  bool all_pairs = true;
  std::size_t drawn = 128;      ///< How many simplexes are drawn.
  std::size_t polished = 1024;  ///< How many of a multi-start's minima are polished.
  bool closes_up = true;        ///< Whether a fit ends with a second grid search, round the best fit.
  std::optional<SharingSettings>
      sharing;  ///< If it is set, the device's partners share the first grid search.
};

/// One search, stage by stage. A copy is a checkpoint.
///
///   brute force   search a grid, find its K lowest nodes, and perhaps refine them with finer grids
///   hybrid        search a grid, find its K lowest nodes, and polish each with a simplex
///   simplex       run simplexes from many starts, and polish the distinct minima that they reach
///
/// A polished fit then gets its errors, and a close-up: a second grid search that spans those errors.
class Search {
 public:
  /// Throws InputError if the search would not fit in memory.
  Search(Objective objective, SearchPlan plan);

  /// Does one batch of work, going no further than `fraction` of the whole search.
  void advance(double fraction, Seconds budget, Kernels kernels);

  [[nodiscard]] bool finished() const { return stage_ == stages_.size(); }
  [[nodiscard]] double fraction_done() const;
  [[nodiscard]] double evaluations() const;
  [[nodiscard]] double bytes() const;
  [[nodiscard]] const SearchPlan& plan() const { return plan_; }

  /// Returns up to `max_count` of the distinct minima so far, lowest first. During a multi-start it returns
  /// only the lowest.
  [[nodiscard]] std::vector<Sample> minima(std::size_t max_count = SIZE_MAX) const;
  /// The lowest point as of the latest stage that has ended.
  [[nodiscard]] std::optional<Sample> settled_best() const;
  /// The lowest value that each start has reached. Once the search has finished, this is the value of the
  /// start's minimum.
  [[nodiscard]] std::vector<double> values_reached() const;

  // Each of these is null until the search has got far enough to have it.
  [[nodiscard]] const GridSearch* grid_search() const { return pointer_to(grid_search_); }
  [[nodiscard]] const GridSearch* close_up() const { return pointer_to(close_up_); }
  [[nodiscard]] const Refinement* refinement() const { return pointer_to(refinement_); }
  [[nodiscard]] const MultiStart* simplexes() const {
    return multi_start_ ? &*multi_start_ : pointer_to(polishers_);
  }
  [[nodiscard]] const FitErrors* errors() const { return pointer_to(errors_); }
  [[nodiscard]] const std::vector<Sample>* lowest_nodes() const { return lowest_.get(); }
  /// Tells which minimum each start, or each of the lowest nodes, has led to.
  [[nodiscard]] const Clusters* ends() const { return ends_.get(); }

 private:
  enum class Stage : std::uint8_t { grid_search, top_k, refine, multi_start, polish, close_up };

  template <class T>
  static const T* pointer_to(const std::optional<T>& part) {
    return part ? &*part : nullptr;
  }

  [[nodiscard]] bool is_at(Stage stage) const { return !finished() && stages_[stage_].first == stage; }
  /// The fractions of the whole search at which the current stage starts and ends.
  [[nodiscard]] Interval progress_range() const {
    return {stage_ > 0 ? stages_[stage_ - 1].second : 0, stages_[stage_].second};
  }
  /// Does one batch of the current stage, and returns whether that stage is over.
  bool advance_stage(double fraction, Seconds budget, Kernels kernels);
  void after_top_k(std::vector<Sample> nodes);
  void after_multi_start(const std::vector<Sample>& samples);
  void after_polishing();
  [[nodiscard]] Clusters polished_ends() const;
  [[nodiscard]] Clusters refined_ends() const;

  Objective objective_;
  SearchPlan plan_;
  std::vector<std::pair<Stage, double>> stages_;  ///< Each stage, and the fraction at which it ends.
  std::size_t stage_ = 0;
  std::optional<GridSearch> grid_search_;
  std::optional<TopKSearch> top_k_;
  std::optional<Refinement> refinement_;
  std::optional<MultiStart> multi_start_;
  std::optional<MultiStart> polishers_;
  std::optional<FitErrors> errors_;
  std::optional<GridSearch> close_up_;
  std::shared_ptr<const std::vector<Sample>> lowest_;
  std::shared_ptr<const Clusters> ends_;
};

/// The fraction of the values that are within Problem::success_margin() of the lowest.
double success_rate_of(const Problem& problem, std::span<const double> values);

}  // namespace warpglass::minimise
