#pragma once

#include "app/engine/run/run.h"

namespace warpglass {

/// Evenly spaced states of one run, within a memory budget. When that is full, every second one goes.
class Checkpoints {
 public:
  /// `run_length` sets their first spacing.
  explicit Checkpoints(double run_length);

  void set_budget(double bytes);
  /// Call whenever the run has moved on or been changed. What it was rewound from is then lost.
  void keep_up(const Run& run);
  /// Takes the run to the checkpoint nearest to `position`, which may be the state that it was rewound from,
  /// if that was worth keeping.
  void rewind(Run& run, double position, bool keep_present = true);
  void clear() { saved_.clear(); }

  [[nodiscard]] std::vector<double> positions() const;
  [[nodiscard]] double bytes() const;

 private:
  void add(const Run& run);
  void give_way();
  void thin();

  double spacing_;
  double budget_bytes_ = 0;
  double bytes_each_ = 0;
  bool rewound_ = false;
  std::vector<Run::Saved> saved_;
};

}  // namespace warpglass
