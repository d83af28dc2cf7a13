// A CPU cannot add to a histogram from its vector lanes. But one point's distances to a patch of others span
// few bins. So it counts how many lie below each edge in that span, which is a vector comparison.
#include <bit>
#include <climits>
#include <mutex>

#include "compute/device/cpu/loops.h"
#include "compute/device/launch_log.h"
#include "compute/simulations/astronomy/correlation/counter.h"

namespace warpglass::correlation {
namespace {

constexpr int patch = 256;

class JobCounter {
 public:
  JobCounter(std::span<const SkyPoint> points, const Tiling& tiling, const AngleBins& bins,
             std::span<const SureRange> ranges)
      : points_(points), tiling_(&tiling), bins_(&bins), ranges_(ranges) {}

  void count(const PairJob& job) {
    for (int first = job.first_other; first < job.end_other; first += patch) {
      const int count = std::min(patch, job.end_other - first);
      for (int i = 0; i < count; ++i)
        std::tie(xs_[i], ys_[i], zs_[i]) =
            std::tuple(points_[first + i].x, points_[first + i].y, points_[first + i].z);
      for (int own = job.first; own < job.end; ++own) {
        const int skipped = job.first == job.first_other ? std::max(own + 1 - first, 0) : 0;
        if (skipped < count) count_point(own, first, skipped, count);
      }
    }
  }

  std::array<std::uint64_t, MOST_SLOTS> histogram{};
  double settled = 0;

 private:
  void count_point(int own, int first, int begin, int end) {
    const SkyPoint point = points_[own];
    // Distances are never negative, so their bits sort as they do; and integers' extremes vectorise.
    int least = INT_MAX;
    int most = 0;
    for (int i = begin; i < end; ++i) {
      apart_[i] = chord_between(point, {xs_[i], ys_[i], zs_[i], 0});
      least = std::min(least, std::bit_cast<int>(apart_[i]));
      most = std::max(most, std::bit_cast<int>(apart_[i]));
    }
    while (slot_ > 0 && std::bit_cast<float>(least) < ranges_[slot_].from) --slot_;
    while (std::bit_cast<float>(least) >= ranges_[slot_].to) ++slot_;
    if (std::bit_cast<float>(least) >= ranges_[slot_].from &&
        std::bit_cast<float>(most) < ranges_[slot_].to) {
      histogram[slot_] += end - begin;
      return;
    }
    int sure = 0;
    for (int slot = slot_; slot < bins_->slots() && ranges_[slot].from <= std::bit_cast<float>(most);
         ++slot) {
      const auto [from, to] = ranges_[slot];
      int inside = 0;
      for (int i = begin; i < end; ++i)
        inside += static_cast<int>(apart_[i] >= from) & static_cast<int>(apart_[i] < to);
      histogram[slot] += inside;
      sure += inside;
    }
    for (int i = begin; i < end && sure < end - begin; ++i) {
      if (std::ranges::upper_bound(ranges_, apart_[i], {}, &SureRange::to)->from <= apart_[i]) continue;
      ++histogram[bins_->slot_of(tiling_->points()[own], tiling_->points()[first + i])];
      ++sure;
      ++settled;
    }
  }

  std::span<const SkyPoint> points_;
  const Tiling* tiling_;
  const AngleBins* bins_;
  std::span<const SureRange> ranges_;
  std::array<float, patch> xs_{};
  std::array<float, patch> ys_{};
  std::array<float, patch> zs_{};
  std::array<float, patch> apart_{};
  int slot_ = 0;
};

}  // namespace

double count_in_vectors(std::span<const PairJob> jobs, std::span<const SkyPoint> points, const Tiling& tiling,
                        const AngleBins& bins, PairCounts& counts) {
  const std::vector<SureRange> ranges = bins.sure_chords();
  std::mutex mutex;
  double settled = 0;
  const auto count_some = [&](std::size_t begin, std::size_t end) {
    for (const PairJob& job : jobs.subspan(begin, end - begin)) {
      JobCounter counter(points, tiling, bins, ranges);
      cpu::vectorised([&] { counter.count(job); });
      const std::scoped_lock lock(mutex);
      for (int slot = 0; slot < bins.slots(); ++slot)
        counts[job.histogram * bins.slots() + slot] += counter.histogram.at(slot);
      settled += counter.settled;
    }
  };
  logged_loop("count_in_vectors", "compute/simulations/astronomy/correlation/counter_cpu.cpp",
              [&] { cpu::parallel_for(jobs.size(), 1, count_some); });
  return settled;
}

}  // namespace warpglass::correlation
