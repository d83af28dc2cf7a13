#pragma once

#include "app/cli/results.h"
#include "app/scene/sweep_plan.h"

namespace warpglass {

/// A sweep on disk. Every file appears whole or not at all, and each run has a folder of its own: so any
/// number of processes can fill it at once, and a killed one leaves nothing that could be mistaken for a
/// result.
class SweepFolder {
 public:
  /// Changes nothing. The scene and the plan must outlive it.
  SweepFolder(std::filesystem::path path, const Scene& scene, const SweepPlan& plan, OutputGuard guard);

  /// The runs that are still to be done, in order.
  [[nodiscard]] std::vector<std::size_t> missing_runs() const;
  /// Makes the folder, and says in it which sweep it holds. Throws InputError if it holds another, or part of
  /// this one from a release that gave other results.
  void claim();
  /// Throws RunError if an input has changed since then.
  void require_same_inputs() const;
  /// Whether another release made it. It is then whole, and is left as it is.
  [[nodiscard]] bool is_from_other_release() const { return is_from_other_release_; }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path path_of(std::size_t run) const;
  [[nodiscard]] bool is_done(std::size_t run) const;
  /// Empty unless the run has failed.
  [[nodiscard]] std::string failure_of(std::size_t run) const;
  /// The user's folders are left out of the cause.
  void mark_failed(std::size_t run, std::string cause) const;

  /// results.csv, from what the runs left. Gives the number that failed.
  [[nodiscard]] std::size_t write_table() const;

 private:
  void check();

  std::filesystem::path path_;
  const Scene* scene_;
  const SweepPlan* plan_;
  OutputGuard guard_;
  std::map<std::filesystem::path, std::string> stamps_;  ///< Of the inputs, when it was claimed.
  std::string manifest_;
  bool is_from_other_release_ = false;
};

}  // namespace warpglass
