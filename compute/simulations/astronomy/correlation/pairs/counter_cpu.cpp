// The tuned pair count on the CPU. Vector lanes cannot add to a histogram. But the pairs between two leaves
// of the trees span few bins, so this counts how many fall below each of those edges, by vector comparisons.
#include <bit>
#include <climits>
#include <mutex>

#include "compute/device/cpu/loops.h"
#include "compute/device/launch_log.h"
#include "compute/simulations/astronomy/correlation/pairs/counter.h"

namespace warpglass::correlation {
namespace {

constexpr int lanes = CHUNK_POINTS;
constexpr int leaf_pairs = lanes * lanes;
static_assert(lanes == KdTree::leaf_size);
using Lanes = std::array<float, lanes>;
/// A value for each pair between two leaves. A row has one other point's pairs.
template <class T>
using PerPair = std::array<T, leaf_pairs>;

/// The box round some points.
struct Bounds {
  explicit Bounds(std::span<const PairPoint> points) : low(points.front()), high(low) {
    for (const PairPoint& each : points) {
      low = {min_of(low.x, each.x), min_of(low.y, each.y), min_of(low.z, each.z), 0};
      high = {max_of(high.x, each.x), max_of(high.y, each.y), max_of(high.z, each.z), 0};
    }
  }
  /// Rounding keeps order, so no pair's separation in float is less than this.
  [[nodiscard]] float squared_gap_to(const Bounds& other) const {
    const auto gap = [&](float PairPoint::* axis) {
      return max_of(max_of(low.*axis - other.high.*axis, other.low.*axis - high.*axis), 0.0F);
    };
    return squared_separation({gap(&PairPoint::x), gap(&PairPoint::y), gap(&PairPoint::z), 0}, {});
  }

  PairPoint low;
  PairPoint high;
};

/// Up to a leaf of a job's own points, with an array for each component. Spare lanes repeat the last point.
struct OwnLeaf {
  OwnLeaf(const KernelPoints& all, int from, int end)
      : first(from), count(std::min(lanes, end - from)), bounds(std::span(all.points).subspan(first, count)) {
    for (int i = 0; i < lanes; ++i) {
      const int index = first + std::min(i, count - 1);
      const auto point = std::bit_cast<std::array<float, 4>>(all.points[index]);
      for (std::size_t part = 0; part < point.size(); ++part) points[part][i] = point[part];
      if (all.shears.empty()) continue;
      const auto shear = std::bit_cast<std::array<float, 8>>(all.shears[index]);
      for (std::size_t part = 0; part < shear.size(); ++part) shears[part][i] = shear[part];
    }
  }
  [[nodiscard]] PairPoint point(int i) const {
    return {points[0][i], points[1][i], points[2][i], points[3][i]};
  }
  [[nodiscard]] PointShear shear(int i) const {
    return {shears[0][i], shears[1][i], shears[2][i], shears[3][i],
            shears[4][i], shears[5][i], shears[6][i], shears[7][i]};
  }

  int first;
  int count;
  Bounds bounds;
  std::array<Lanes, 4> points{};
  std::array<Lanes, 8> shears{};
};

class JobCounter {
 public:
  explicit JobCounter(const Tiling& tiling)
      : tiling_(&tiling),
        rules_(tiling.rules),
        ranges_(tiling.ranges),
        sums_(tiling.entries_in_histogram()) {}

  void count(const PairJob& job, PairCounts& counts) {
    histogram_ = counts.histogram(job.histogram, *tiling_);
    own_.clear();
    for (int first = job.first; first < job.end; first += lanes)
      own_.emplace_back(tiling_->points, first, job.end);
    for (first_other_ = job.first_other; first_other_ < job.end_other; first_other_ += lanes) {
      others_ = std::span(tiling_->points.points)
                    .subspan(first_other_, std::min(lanes, job.end_other - first_other_));
      const Bounds bounds(others_);
      for (const OwnLeaf& own : own_) {
        if (job.first == job.first_other && own.first > first_other_) break;
        if (tiling_->reach < unlimited && own.bounds.squared_gap_to(bounds) >= rules_.squared_reach) continue;
        counts.measured += pairs_in({own.first, own.first + own.count, first_other_,
                                     first_other_ + static_cast<int>(others_.size()), 0});
        counts.settled += count_leaves(own);
      }
    }
    // The sums of one job are always added in the same order, so doubles will do until here.
    const std::size_t stride = 1 + rules_.sums;
    for (std::size_t bin = 0; bin < sums_.size(); bin += stride) {
      if (sums_[bin] == 0) continue;
      histogram_[bin] += static_cast<std::int64_t>(std::exchange(sums_[bin], 0));
      for (std::size_t i = bin + 1; i < bin + stride; ++i)
        histogram_[i] += entry_of_sum(std::exchange(sums_[i], 0));
    }
  }

 private:
  [[nodiscard]] int pairs() const { return lanes * static_cast<int>(others_.size()); }

  /// Calls body(pair, lane, other) for each pair, with the lanes as vectors.
  template <class Body>
  void for_each_pair(const Body& body) const {
    for (int other = 0; other < std::ssize(others_); ++other)
      cpu::for_each_lane(0, lanes,
                         [&, point = others_[other]](int lane) { body(other * lanes + lane, lane, point); });
  }

  /// Returns how many pairs were settled in double.
  int count_leaves(const OwnLeaf& own) {
    for_each_pair([&](int pair, int lane, PairPoint other) {
      squared_[pair] = squared_separation(own.point(lane), other);
    });
    // Separations are never negative, so their bits sort as they do. The minimum and maximum of integers
    // vectorise.
    int min_bits = INT_MAX;
    int max_bits = 0;
    for (int pair = 0, end = pairs(); pair < end; ++pair) {
      min_bits = std::min(min_bits, std::bit_cast<int>(squared_[pair]));
      max_bits = std::max(max_bits, std::bit_cast<int>(squared_[pair]));
    }
    if (std::bit_cast<float>(min_bits) >= rules_.squared_reach) return 0;
    if (rules_.measure == MEASURE_PROJECTED) return count_projected(own);
    const int real_pairs = mark_unreal_pairs(own, squared_, infinity());
    compute_terms(own);
    slot_ = slot_near(slot_, std::bit_cast<float>(min_bits), ranges_.data());
    // Each of these is how many pairs lie below some separation.
    int below_start =
        std::bit_cast<float>(min_bits) >= ranges_[slot_].from ? 0 : count_below({0, ranges_[slot_].from})[1];
    int ambiguous = below_start;
    for (int slot = slot_; slot <= rules_.bins; ++slot) {
      const bool is_last = std::bit_cast<float>(max_bits) < ranges_[slot].to;
      const auto [below_end, below_next] = is_last ? std::array{real_pairs, real_pairs}
                                                   : count_below({ranges_[slot].to, ranges_[slot + 1].from});
      if (slot > 0 && below_end > below_start) add_to_bin(slot, below_end - below_start);
      ambiguous += below_next - below_end;
      below_start = below_next;
      if (is_last) break;
    }
    return ambiguous > 0 ? settle_ambiguous(own) : 0;
  }

  /// Marks the spare lanes, and a leaf's pairs with itself that the other end counts. Returns how many are
  /// left.
  template <class T>
  int mark_unreal_pairs(const OwnLeaf& own, PerPair<T>& values, T mark) const {
    if (own.count == lanes && own.first != first_other_) return pairs();
    int real = 0;
    for (int other = 0; other < std::ssize(others_); ++other) {
      const int end = own.first == first_other_ ? other : own.count;
      std::fill_n(values.begin() + other * lanes + end, lanes - end, mark);
      real += end;
    }
    return real;
  }

  [[nodiscard]] std::array<int, 2> count_below(std::array<float, 2> limits) const {
    int first = 0;
    int second = 0;
    for (int pair = 0, end = pairs(); pair < end; ++pair) {
      first += static_cast<int>(squared_[pair] < limits[0]);
      second += static_cast<int>(squared_[pair] < limits[1]);
    }
    return {first, second};
  }

  template <int Measure>
  void compute_shear_terms(const OwnLeaf& own) {
    for (int other = 0; other < std::ssize(others_); ++other) {
      cpu::for_each_lane(
          0, lanes,
          [&, point = others_[other], shear = tiling_->points.shears[first_other_ + other]](int lane) {
            const int pair = other * lanes + lane;
            const ShearTerms terms = shear_terms(Measure, own.point(lane), own.shear(lane), point, shear);
            terms_[1][pair] = terms_[0][pair] * terms.first;
            terms_[2][pair] = terms_[0][pair] * terms.second;
          });
    }
  }

  void compute_terms(const OwnLeaf& own) {
    if (rules_.sums > 0)
      for_each_pair([&](int pair, int lane, PairPoint other) {
        terms_[0][pair] = own.point(lane).weight * other.weight;
      });
    if (rules_.measure == MEASURE_GALAXY_SHEAR) compute_shear_terms<MEASURE_GALAXY_SHEAR>(own);
    if (rules_.measure == MEASURE_SHEAR_SHEAR) compute_shear_terms<MEASURE_SHEAR_SHEAR>(own);
  }

  /// Each lane has a sum of its own, so the result is the same for vectors of any width.
  void add_to_bin(int slot, int count) {
    const std::span bin = std::span(sums_).subspan(static_cast<std::size_t>(slot - 1) * (1 + rules_.sums));
    const auto [from, to] = ranges_[slot];
    bin[0] += count;
    for (int sum = 0; sum < rules_.sums; ++sum) {
      const PerPair<float>& terms = terms_[sum];
      Lanes partial{};
      for (int row = 0, end = pairs(); row < end; row += lanes) {
        for (int lane = 0; lane < lanes; ++lane) {
          const float term = terms[row + lane];
          const float squared = squared_[row + lane];
          partial[lane] +=
              (static_cast<int>(squared >= from) & static_cast<int>(squared < to)) != 0 ? term : 0.0F;
        }
      }
      std::array<double, 4> quarters{};
      for (int lane = 0; lane < lanes; ++lane) quarters[lane % 4] += partial[lane];
      bin[1 + sum] += (quarters[0] + quarters[1]) + (quarters[2] + quarters[3]);
    }
  }

  int settle(const OwnLeaf& own, int pair) {
    tiling_->settle(own.first + pair % lanes, first_other_ + pair / lanes, histogram_);
    return 1;
  }

  int settle_ambiguous(const OwnLeaf& own) {
    int settled = 0;
    for (int pair = 0, slot = slot_; pair < pairs(); ++pair) {
      if (squared_[pair] >= rules_.squared_reach) continue;
      slot = slot_near(slot, squared_[pair], ranges_.data());
      if (squared_[pair] < ranges_[slot].from) settled += settle(own, pair);
    }
    return settled;
  }

  /// Bins of rp and π are too many for a pass each. So the pairs in range are gathered, and added one by one.
  int count_projected(const OwnLeaf& own) {
    for_each_pair([&, rules = rules_, far = ranges_.back().from](int pair, int lane, PairPoint other) {
      const Separation separation = projected_separation(rules, own.point(lane), other);
      squared_[pair] = separation.squared;
      pi_bins_[pair] =
          (static_cast<int>(separation.pi_bin >= 0) & static_cast<int>(separation.squared >= far)) != 0
              ? PAIR_IS_FAR
              : separation.pi_bin;
    });
    mark_unreal_pairs(own, pi_bins_, int{PAIR_IS_FAR});
    int count = 0;
    for (int pair = 0, end = pairs(); pair < end; ++pair) {
      kept_[count] = pair;
      count += static_cast<int>(pi_bins_[pair] != PAIR_IS_FAR);
    }
    PerPair<float>& squares = terms_[0];
    for (int i = 0; i < count; ++i)
      std::tie(squares[i], slots_[i]) = std::pair(squared_[kept_[i]], rules_.bins + 1);
    for (int slot = rules_.bins, lowered = 1; slot >= 0 && lowered > 0; --slot) {
      const float to = ranges_[slot].to;
      lowered = 0;
      for (int i = 0; i < count; ++i) {
        slots_[i] -= static_cast<int>(squares[i] < to);
        lowered += static_cast<int>(squares[i] < to);
      }
    }
    int settled = 0;
    for (int i = 0; i < count; ++i) {
      const int pair = kept_[i];
      if (pi_bins_[pair] == PAIR_IS_AMBIGUOUS || squares[i] < ranges_[slots_[i]].from) {
        settled += settle(own, pair);
      } else if (slots_[i] > 0) {
        const int bin = ((slots_[i] - 1) * rules_.pi_bins + pi_bins_[pair]) * (1 + rules_.sums);
        sums_[bin] += 1;
        if (rules_.sums > 0) sums_[bin + 1] += own.point(pair % lanes).weight * others_[pair / lanes].weight;
      }
    }
    return settled;
  }

  const Tiling* tiling_;
  PairRules rules_;
  std::span<const SafeRange> ranges_;
  std::span<HistogramEntry> histogram_;
  std::vector<double> sums_;  ///< The present job's histogram, without its settled pairs.
  std::vector<OwnLeaf> own_;
  std::span<const PairPoint> others_;
  int first_other_ = 0;
  int slot_ = 0;
  alignas(64) PerPair<float> squared_{};
  std::array<PerPair<float>, MAX_PAIR_SUMS> terms_{};
  PerPair<int> pi_bins_{};
  PerPair<int> kept_{};
  PerPair<int> slots_{};
};

}  // namespace

PairCounts count_vectorised(std::span<const PairJob> jobs, const Tiling& tiling) {
  std::mutex mutex;
  PairCounts all;
  const auto count_some = [&](std::size_t begin, std::size_t end) {
    JobCounter counter(tiling);
    PairCounts counts;
    cpu::vectorised([&] {
      for (const PairJob& job : jobs.subspan(begin, end - begin)) counter.count(job, counts);
    });
    const std::scoped_lock lock(mutex);
    all.add(counts);
  };
  logged_loop("count_vectorised", "compute/simulations/astronomy/correlation/pairs/counter_cpu.cpp",
              [&] { cpu::parallel_for(jobs.size(), 1, count_some); });
  return all;
}

}  // namespace warpglass::correlation
