// Counts the pairs of some tiles into histograms, exactly, on any back end.
#pragma once

#include <map>

#include "compute/core/sharing/scheduler.h"
#include "compute/simulations/astronomy/correlation/pairs/tiling.h"

namespace warpglass::correlation {

/// What some jobs have found.
struct PairCounts {
  std::map<int, std::vector<HistogramEntry>> histograms;  ///< Only those that the jobs have touched.
  double measured = 0;
  double settled = 0;  ///< How many pairs were settled in double.

  [[nodiscard]] std::span<HistogramEntry> histogram(int number, const Tiling& tiling) {
    return histograms.try_emplace(number, tiling.entries_in_histogram()).first->second;
  }
  void add(const PairCounts& more);
};

/// Runs jobs on a device, and settles in double the pairs whose bin float32 cannot decide.
class PairCounter {
 public:
  PairCounter(Device& device, std::shared_ptr<const Tiling> tiling);

  PairCounts count(Piece tiles, Kernels kernels);
  /// Why this device runs the portable kernel in place of the tuned one. It is empty if it does not.
  [[nodiscard]] const std::string& obstacle_to_tuned_kernel() const { return obstacle_; }

 private:
  void count_in_launches(std::span<const PairJob> jobs, PairRules rules, Kernels kernels, PairCounts& counts);
  void count_in_one_launch(std::span<const PairJob> jobs, PairRules rules, Kernels kernels,
                           PairCounts& counts);

  std::shared_ptr<const Tiling> tiling_;
  std::shared_ptr<Program> program_;
  std::string obstacle_;
  Buffer<PairPoint> points_;
  Buffer<PointShear> shears_;
  Buffer<SafeRange> ranges_;
  Buffer<SafeRange> angles_;
  Buffer<PairJob> jobs_;
  Buffer<unsigned> histograms_;
  Buffer<unsigned> ambiguous_;
};

/// The text of the tuned kernel for those rules.
std::string histogram_source(const PairRules& rules);

/// The tuned count on the CPU's threads and vector units.
PairCounts count_vectorised(std::span<const PairJob> jobs, const Tiling& tiling);

/// Reads the start of a buffer of histograms.
std::vector<HistogramEntry> download_entries(const Buffer<unsigned>& words, std::size_t count);

}  // namespace warpglass::correlation
