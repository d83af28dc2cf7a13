// Runs a study's searches one after another.
#pragma once

#include "compute/simulations/minimise/studies/study.h"

namespace warpglass::minimise {

/// A copy is a checkpoint.
class StudyRunner {
 public:
  /// Throws InputError.
  StudyRunner(const Objective& objective, const SearchSettings& settings, const Definitions& definitions);

  /// Does one batch of work. A run is timed only in here, so a paced or paused window does not change its
  /// time.
  void advance(Seconds budget, Kernels kernels);

  [[nodiscard]] bool finished() const { return !search_; }
  [[nodiscard]] double fraction_done() const {
    return finished() ? 1 : std::min(study_->fraction_done(done_), 0.99);
  }
  [[nodiscard]] double evaluations() const;
  [[nodiscard]] double bytes() const { return search_ ? search_->bytes() : 0; }
  /// The latest finished search that the study wants drawn, or null before the first.
  [[nodiscard]] const Search* shown() const { return shown_.get(); }
  [[nodiscard]] Sample best() const { return study_->best_of(done_); }
  void report(Snapshot& snapshot) const { study_->report(done_, snapshot); }

 private:
  void begin_next();

  Objective objective_;
  std::shared_ptr<const Study> study_;
  std::vector<StudyRun> done_;
  StudyRun current_;
  std::optional<Search> search_;
  std::shared_ptr<const Search> shown_;
};

}  // namespace warpglass::minimise
