#pragma once

#include <optional>

#include "compute/finite_volume/layout.h"
#include "compute/formula/formula.h"
#include "compute/shallow_water/basin.h"
#include "compute/shallow_water/side_kernels.h"

namespace warpglass {

/// The wave, inflow and level boundaries. Their formulas are evaluated in double on the host, a few steps
/// ahead, and the device goes linearly from one value to the next.
class DrivenSides {
 public:
  /// Throws InputError.
  DrivenSides(Device& device, const Basin& basin, const WaterSettings& settings,
              const Definitions& definitions);

  /// The greatest depth that they will stand at, to judge by their formulas until the end time.
  [[nodiscard]] double greatest_depth() const { return greatest_depth_; }

  [[nodiscard]] bool depend_on_time() const;
  /// Throws InputError if a formula is not finite then.
  void look_ahead(Interval times);
  [[nodiscard]] Interval times() const { return times_; }

  void queue(Grid grid, Water water, const Buffer<Clock>& clock, bool at_end, Buffer<float>& state) const;

 private:
  /// Of each ghost's place along each side in turn; zero on the other sides.
  [[nodiscard]] std::vector<double> values_at(double time) const;

  Domain domain_;
  Boundaries boundaries_;
  int longest_side_;
  double datum_;
  std::optional<Formula> inflow_;
  std::optional<Formula> level_;
  double greatest_depth_;
  Interval times_;
  Buffer<WaveSample> wave_;
  int intervals_ = 1;
  Buffer<float> samples_;
  Buffer<Stretch> stretch_;  ///< On the device, so that recorded launches see it change.
};

}  // namespace warpglass
