// The tuned pair count on the CPU. Vector lanes cannot add to a histogram. But one point's distances to a
// chunk of nearby points span few bins, so this counts how many fall in each of those bins, by vector
// comparisons.
#include <bit>
#include <climits>
#include <mutex>

#include "compute/device/cpu/loops.h"
#include "compute/device/launch_log.h"
#include "compute/simulations/astronomy/correlation/counter.h"

namespace warpglass::correlation {
namespace {

constexpr int chunk = 256;

class JobCounter {
 public:
  JobCounter(std::span<const SkyPoint> points, const Tiling& tiling, const AngleBins& bins,
             std::span<const SafeRange> ranges)
      : points_(points), tiling_(&tiling), bins_(&bins), ranges_(ranges) {}

  void count(const PairJob& job) {
    for (int first = job.first_other; first < job.end_other; first += chunk) {
      const int count = std::min(chunk, job.end_other - first);
      for (int i = 0; i < count; ++i)
        std::tie(xs_[i], ys_[i], zs_[i]) =
            std::tuple(points_[first + i].x, points_[first + i].y, points_[first + i].z);
      for (int own = job.first; own < job.end; ++own) {
        const int skipped = job.first == job.first_other ? std::max(own + 1 - first, 0) : 0;
        if (skipped < count) count_point(own, first, skipped, count);
      }
    }
  }

  std::array<std::uint64_t, MAX_ANGLE_SLOTS> histogram{};
  double settled = 0;

 private:
  void count_point(int own, int first, int begin, int end) {
    const SkyPoint point = points_[own];
    // Distances are never negative, so their bits sort as they do. The minimum and maximum of integers
    // vectorise.
    int min_bits = INT_MAX;
    int max_bits = 0;
    for (int i = begin; i < end; ++i) {
      separations_[i] = squared_chord_between(point, {xs_[i], ys_[i], zs_[i], 0});
      min_bits = std::min(min_bits, std::bit_cast<int>(separations_[i]));
      max_bits = std::max(max_bits, std::bit_cast<int>(separations_[i]));
    }
    while (slot_ > 0 && std::bit_cast<float>(min_bits) < ranges_[slot_].from) --slot_;
    while (std::bit_cast<float>(min_bits) >= ranges_[slot_].to) ++slot_;
    if (std::bit_cast<float>(min_bits) >= ranges_[slot_].from &&
        std::bit_cast<float>(max_bits) < ranges_[slot_].to) {
      histogram[slot_] += end - begin;
      return;
    }
    int decided = 0;
    for (int slot = slot_; slot < bins_->slots() && ranges_[slot].from <= std::bit_cast<float>(max_bits);
         ++slot) {
      const auto [from, to] = ranges_[slot];
      int inside = 0;
      for (int i = begin; i < end; ++i)
        inside += static_cast<int>(separations_[i] >= from) & static_cast<int>(separations_[i] < to);
      histogram[slot] += inside;
      decided += inside;
    }
    for (int i = begin; i < end && decided < end - begin; ++i) {
      if (std::ranges::upper_bound(ranges_, separations_[i], {}, &SafeRange::to)->from <= separations_[i])
        continue;
      ++histogram[bins_->slot_of(tiling_->points()[own], tiling_->points()[first + i])];
      ++decided;
      ++settled;
    }
  }

  std::span<const SkyPoint> points_;
  const Tiling* tiling_;
  const AngleBins* bins_;
  std::span<const SafeRange> ranges_;
  std::array<float, chunk> xs_{};
  std::array<float, chunk> ys_{};
  std::array<float, chunk> zs_{};
  std::array<float, chunk> separations_{};
  int slot_ = 0;
};

}  // namespace

double count_vectorised(std::span<const PairJob> jobs, std::span<const SkyPoint> points, const Tiling& tiling,
                        const AngleBins& bins, PairCounts& counts) {
  const std::vector<SafeRange> ranges = bins.safe_squared_chords();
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
  logged_loop("count_vectorised", "compute/simulations/astronomy/correlation/counter_cpu.cpp",
              [&] { cpu::parallel_for(jobs.size(), 1, count_some); });
  return settled;
}

}  // namespace warpglass::correlation
