// TalkTimer: recomputes the talk's table of subdivision times, a short slice at a time.
#pragma once

#include <array>
#include <cmath>
#include <memory>
#include <optional>

#include "compute/core/batch_sizer.h"
#include "compute/simulations/geometry/patches/cell_boxes.h"

namespace warpglass::patches {

/// One level of the table. What has not been measured is NaN.
struct TalkRow {
  int level = 0;
  double talk_cpu_seconds = 0;
  double talk_gpu_seconds = 0;
  double cpu_seconds = NAN;
  double device_seconds = NAN;
  double overlaps = NAN;          ///< The pairs of boxes that overlap, neighbours included.
  double degenerate_cells = NAN;  ///< The cells in which the normal may vanish.
  double refined_seconds = NAN;   ///< For the refinement of surviving pairs to this level, on the device.
  double refined_tests = NAN;

  [[nodiscard]] double all_pairs() const { return std::pow(4, level) * (std::pow(4, level) - 1) / 2; }
};

struct TalkTimes {
  /// Each row has three jobs: all pairs on the CPU, all pairs on the device, and the refinement.
  static constexpr int jobs_per_row = 3;
  static constexpr int job_count = 5 * jobs_per_row;

  /// The talk's times are for one core of an AMD X2 4400, and a GeForce 7800 GT.
  std::array<TalkRow, 5> rows{{{4, 6.831e-3, 7.456e-3},
                               {5, 7.330e-2, 1.138e-2},
                               {6, 1.043, 7.271e-2},
                               {7, 16.07, 0.9573},
                               {8, 255.5, 15.15}}};
  int jobs_done = 0;
  double tests = 0;  ///< The pairs of boxes that have been tested so far, in all.
};

class TalkTimer {
 public:
  /// The patch lies in the ball of radius 1. The timer carries on from `times`.
  TalkTimer(Device& device, const BezierPatch& patch, int max_pairs, const TalkTimes& times = {});

  [[nodiscard]] const TalkTimes& times() const { return times_; }
  /// Does about that much of the next job.
  void advance(Seconds budget);

 private:
  /// A test of all pairs that is under way.
  struct AllPairsRun {
    CellBoxes boxes;
    BatchSizer batches;
    int untested = 0;  ///< The boxes before this one have yet to be tested.
    Seconds elapsed{0};
    Seconds best{unlimited};
    int repeats = 0;
  };

  /// Returns whether the job is finished.
  bool time_all_pairs(Device& device, TalkRow& row, double& seconds, Seconds budget);
  void time_refinement(TalkRow& row);

  Device* device_;
  std::shared_ptr<Device> cpu_;
  std::array<BezierPatch, 1> patch_;
  int max_pairs_;
  TalkTimes times_;
  std::optional<AllPairsRun> run_;
};

}  // namespace warpglass::patches
