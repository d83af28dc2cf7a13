// Saved states of a run, which the user can rewind to.
#pragma once

#include "app/engine/run/run.h"

namespace warpglass {

/// They are evenly spaced, and stay within a memory budget. When that is full, every second one is dropped.
class Checkpoints {
 public:
  /// `run_length` sets their first spacing.
  explicit Checkpoints(double run_length);

  void set_budget(double bytes);
  /// Saves the state if a checkpoint is due. Call it whenever the run has moved on or been changed. After a
  /// rewind, it drops the checkpoints that lie ahead.
  void record(const Run& run);
  /// Takes the run to the checkpoint nearest to `position`. With `keep_present`, the present state first
  /// becomes a checkpoint, so that the user can come forward to it again.
  void rewind(Run& run, double position, bool keep_present = true);
  void clear() { saved_.clear(); }

  [[nodiscard]] std::vector<double> positions() const;
  [[nodiscard]] double bytes() const;

 private:
  void add(const Run& run);
  void reduce_budget();
  void thin();

  double spacing_;
  double budget_bytes_ = 0;
  double bytes_each_ = 0;
  bool rewound_ = false;
  std::vector<Run::Saved> saved_;
};

}  // namespace warpglass
