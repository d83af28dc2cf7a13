#pragma once

#include "compute/simulations/astronomy/correlation/bins.h"
#include "compute/simulations/astronomy/correlation/tiling.h"

namespace warpglass::correlation {

/// For each of a tiling's histograms, its slots.
using PairCounts = std::vector<std::uint64_t>;

/// Does jobs on a device, and settles what that was unsure of.
class PairCounter {
 public:
  enum class Measure : std::uint8_t { chord, float_acos };

  /// The tiling and the bins must outlive it.
  PairCounter(Device& device, const Tiling& tiling, const AngleBins& bins);

  /// Adds to `counts`, and gives the number of pairs that were settled in double.
  double count(std::span<const PairJob> jobs, Measure measure, Kernels kernels, PairCounts& counts);

 private:
  double count_on_device(std::span<const PairJob> jobs, Measure measure, Kernels kernels, PairCounts& counts);
  void settle(std::span<const unsigned> unsure, PairCounts& counts) const;

  const Tiling* tiling_;
  const AngleBins* bins_;
  std::shared_ptr<Program> program_;
  Buffer<SkyPoint> points_;
  std::array<Buffer<SureRange>, 2> ranges_;  ///< For each measure.
  Buffer<PairJob> jobs_;
  Buffer<unsigned> counts_;
  Buffer<unsigned> unsure_;
};

inline constexpr std::string_view histogram_source =
    "#include \"compute/simulations/astronomy/correlation/histogram_kernels.h\"\n";

/// On the CPU's threads and vector units. It gives the same as `PairCounter::count`.
double count_in_vectors(std::span<const PairJob> jobs, std::span<const SkyPoint> points, const Tiling& tiling,
                        const AngleBins& bins, PairCounts& counts);

double pairs_in(const PairJob& job);

}  // namespace warpglass::correlation
