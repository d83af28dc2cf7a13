// Counts the pairs of a list of jobs into histograms, exactly, on any back end.
#pragma once

#include "compute/simulations/astronomy/correlation/bins.h"
#include "compute/simulations/astronomy/correlation/tiling.h"

namespace warpglass::correlation {

/// All of a tiling's histograms, one after another, each with a count for every slot.
using PairCounts = std::vector<std::uint64_t>;

/// Runs jobs on a device, and settles in double the pairs whose bin float32 cannot decide.
class PairCounter {
 public:
  enum class Measure : std::uint8_t { chord, float_acos };

  /// The tiling and the bins must outlive it.
  PairCounter(Device& device, const Tiling& tiling, const AngleBins& bins);

  /// Adds to `counts`, and returns the number of pairs that were settled in double.
  double count(std::span<const PairJob> jobs, Measure measure, Kernels kernels, PairCounts& counts);
  /// Why this device runs the portable kernel in place of the tuned one. It is empty if it does not.
  [[nodiscard]] std::string obstacle_to_tuned_kernel() const;

 private:
  double count_on_device(std::span<const PairJob> jobs, Measure measure, Kernels kernels, PairCounts& counts);
  void settle(std::span<const unsigned> ambiguous, PairCounts& counts) const;

  const Tiling* tiling_;
  const AngleBins* bins_;
  std::shared_ptr<Program> program_;
  Buffer<SkyPoint> points_;
  std::array<Buffer<SafeRange>, 2> ranges_;  ///< One for each Measure.
  Buffer<PairJob> jobs_;
  Buffer<unsigned> counts_;
  Buffer<unsigned> ambiguous_;
};

inline constexpr std::string_view histogram_source =
    "#include \"compute/simulations/astronomy/correlation/histogram_kernels.h\"\n";

/// The tuned count on the CPU's threads and vector units. Its results are those of `PairCounter::count`.
double count_vectorised(std::span<const PairJob> jobs, std::span<const SkyPoint> points, const Tiling& tiling,
                        const AngleBins& bins, PairCounts& counts);

double pairs_in(const PairJob& job);

}  // namespace warpglass::correlation
