#pragma once

#include "app/cli/results.h"
#include "app/scene/sweep_plan.h"

namespace warpglass {

/// A sweep on disk. Every file appears whole or not at all, and each run has a folder of its own: so any
/// number of processes can fill it at once, and a killed one leaves nothing that could be mistaken for a
/// result.
class SweepFolder {
 public:
  /// Throws InputError if the folder holds a different sweep. Changes nothing.
  SweepFolder(std::filesystem::path path, const Scene& scene, const SweepPlan& plan);

  /// Makes the folder, and says in it which sweep it holds.
  void claim() const;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path path_of(std::size_t run) const;
  [[nodiscard]] bool is_done(std::size_t run) const;
  /// Empty unless the run has failed.
  [[nodiscard]] std::string failure_of(std::size_t run) const;
  /// Removes the half-written files that a killed run left.
  void tidy(std::size_t run) const;
  void mark_failed(std::size_t run, const std::string& cause) const;

  /// results.csv, from what the runs left. Gives the number that failed.
  [[nodiscard]] std::size_t write_table() const;

 private:
  void check() const;

  std::filesystem::path path_;
  const SimulationType* type_;
  const SweepPlan* plan_;
  std::string manifest_;
};

}  // namespace warpglass
