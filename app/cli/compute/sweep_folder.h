// A sweep's folder on disk: its manifest, a subfolder for each run, and the table of results.
#pragma once

#include "app/cli/compute/results_folder.h"
#include "app/scene/sweep_plan.h"

namespace warpglass {

/// Every file appears whole or not at all, and each run has a folder of its own. So any number of processes
/// can fill it at once, and a killed one leaves nothing that could be mistaken for a result.
class SweepFolder {
 public:
  /// Changes nothing on disk. The scene and the plan must outlive this object.
  SweepFolder(std::filesystem::path path, const Scene& scene, const SweepPlan& plan, OutputGuard guard);

  /// The runs that are still to be done, in order.
  [[nodiscard]] std::vector<std::size_t> missing_runs() const;
  /// Makes the folder, and writes the manifest that says which sweep it holds. Throws InputError if it holds
  /// another sweep, or part of this one from a release that gave other results.
  void claim();
  /// Throws RunError if an input has changed since `claim`.
  void require_same_inputs() const;
  /// Whether another release made the sweep. If so it is complete, and is left as it is.
  [[nodiscard]] bool is_from_other_release() const { return is_from_other_release_; }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path path_of(std::size_t run) const;
  [[nodiscard]] bool is_done(std::size_t run) const;
  /// Why the run failed; empty if it has not.
  [[nodiscard]] std::string failure_of(std::size_t run) const;
  /// Writes the run's failure.txt. The user's folder names are removed from `cause`.
  void mark_failed(std::size_t run, std::string cause) const;

  /// Writes results.csv from what the runs left, and returns the number of runs that failed.
  [[nodiscard]] std::size_t write_table() const;

 private:
  /// Throws InputError unless the manifest on disk describes this sweep.
  void check_manifest();

  std::filesystem::path path_;
  const Scene* scene_;
  const SweepPlan* plan_;
  OutputGuard guard_;
  std::map<std::filesystem::path, std::string> input_stamps_;  ///< As they were at `claim`.
  std::string manifest_;
  bool is_from_other_release_ = false;
};

}  // namespace warpglass
