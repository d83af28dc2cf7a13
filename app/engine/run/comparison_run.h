#pragma once

#include "app/engine/run/run.h"

namespace warpglass {

/// Run A of a comparison. Each side takes its own steps; A is kept at B's time by blending two of its own,
/// or in a race the two get equal wall time.
class ComparisonRun {
 public:
  struct Saved {
    Run::Saved run;
    Seconds lead;
  };

  ComparisonRun(std::shared_ptr<Device> device, const SimulationType& type, Setup setup, bool races)
      : run_(std::move(device), type, std::move(setup)), races_(races) {}

  /// One batch of both.
  void advance(Simulation& b, const Goal& goal);
  /// Computes until it has caught up. A race lets it lag.
  void follow(const Progress& b, double end_time);
  /// That of the pair. A race is as far on as its leader, and ends with it.
  [[nodiscard]] Progress progress_with(Progress b) const;

  /// Adds the comparison to B's snapshot.
  void add_to(Snapshot& b, const std::vector<std::string>& fields, const Instruments& instruments);

  [[nodiscard]] Saved save() const { return {run_.save(), lead_}; }
  void restore(const Saved& saved);

  [[nodiscard]] bool races() const { return races_; }
  [[nodiscard]] Run& run() { return run_; }

  /// A map at rest may be compared with one that moves.
  void expect_b_timed(bool timed) { b_is_timed_ = timed; }

 private:
  bool b_is_timed_ = true;
  void race(Simulation& b, const Goal& goal);

  Run run_;
  bool races_;
  double cost_ratio_ = 1;  ///< A's time for each second of B's.
  Seconds lead_{0};        ///< How much more time A has had than B.
};

}  // namespace warpglass
