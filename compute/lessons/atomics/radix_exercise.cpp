
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/device/random_kernels.h"
#include "compute/lessons/atomics/exercises.h"
#include "compute/lessons/atomics/library_sort.h"
#include "compute/lessons/kit.h"

namespace warpglass::lessons {
namespace {

constexpr int all_passes = radix_passes;
constexpr int by_library = radix_passes + 1;

class Sorter {
 public:
  explicit Sorter(Device& device)
      : kit_(device, "atomics/radix_kernels.h"),
        count_(kit_.count(24)),
        unsorted_(kit_.scrambled(count_)),
        keys_{Buffer<unsigned>(device, count_), Buffer<unsigned>(device, count_)},
        counts_(device, digits * groups()),
        totals_(device, digits) {
    for (int i = 0; i < count_; ++i) checksum_ += scramble(scramble(i));
  }

  /// Passes must be timed in order, since each works on what the last has left.
  Reading time(int place) {
    if (place < radix_passes) {
      const double seconds = kit_.seconds_of([&] { queue_pass(place); });
      check(keys_.at(place % 2).download(0, std::min(count_, 1 << 16)), 4 * (place + 1));
      return {seconds, 1.0 * count_};
    }
    std::function<void()> sort = [this] {
      for (int pass = 0; pass < radix_passes; ++pass) queue_pass(pass);
    };
    if (place == by_library) {
      if (kit_.device().backend() != Backend::cuda) return {};
#if WARPGLASS_HAS_CUDA
      sort = library_sort(*unsorted_, keys_.back());
#endif
    }
    keys_.back().zero();
    const double seconds = kit_.seconds_of(sort);
    const std::vector<unsigned> sorted = keys_.back().download();
    check(sorted, 32);
    // In order, and the same keys.
    unsigned checksum = 0;
    for (const unsigned key : sorted) checksum += scramble(key);
    kit_.require(checksum == checksum_);
    return {seconds, 1.0 * count_};
  }

 private:
  static constexpr int digits = 16;
  static constexpr int keys_of_item = 8;

  [[nodiscard]] int groups() const { return count_ / keys_of_item / Kit::usual_group; }

  void queue_pass(int pass) {
    const Buffer<unsigned>& from = pass == 0 ? *unsorted_ : keys_.at((pass + 1) % 2);
    const int shift = 4 * pass;
    kit_.run("count_digits", count_ / keys_of_item, Kit::usual_group, shift, from, counts_);
    kit_.run("scan_counts", digits * Kit::usual_group, Kit::usual_group, groups(), counts_, totals_);
    kit_.run("place_keys", count_ / keys_of_item, Kit::usual_group, shift, counts_, totals_, from,
             keys_.at(pass % 2));
  }

  void check(const std::vector<unsigned>& keys, int bits) const {
    kit_.require(std::ranges::is_sorted(keys, {}, [bits](unsigned key) { return key << (32 - bits); }));
  }

  Kit kit_;
  int count_;
  Shared<unsigned> unsorted_;
  std::array<Buffer<unsigned>, 2> keys_;
  Buffer<unsigned> counts_;
  Buffer<unsigned> totals_;
  unsigned checksum_ = 0;
};

}  // namespace

const Exercise& radix_exercise() {
  static const Exercise exercise{
      .name = "radix-sort",
      .title = "Time to sort 32-bit keys",
      .across = "pass",
      .cases = {"1", "2", "3", "4", "5", "6", "7", "8", "all 8", "CUB"},
      .work_unit = "keys",
      .rig = [](Device& device) -> Rig {
        return [sorter = std::make_shared<Sorter>(device)](int /*series*/, int place) {
          return sorter->time(place);
        };
      },
      .model =
          [](const Readings& readings, int series, int place) {
            // Ours reads twice and writes once in a pass. CUB reads once to count, and then takes four
            // passes.
            const int trips = place == by_library ? 1 + 2 * 4 : 3 * (place == all_passes ? radix_passes : 1);
            return trips * sizeof(unsigned) * readings.at(series, place).work /
                   readings.machine.bytes_per_second;
          },
      .model_note = "at best: the keys' trips through memory",
      .question =
          "This sort is a hundred lines, and takes eight passes. How close does it come to NVIDIA's library, "
          "CUB?",
      .is_asked = [](int /*series*/, int place) { return place == by_library; },
      .answer =
          [](const Readings& readings) {
            const std::string own =
                formatted("it sorts {} keys a second", trimmed(si_text(readings.at(0, all_passes).rate())));
            if (std::isnan(readings.at(0, by_library).seconds)) return own + ". CUB needs CUDA.";
            return formatted(
                "{}, and CUB is {} as fast. CUB takes eight bits a pass, and reads each key once in it. Use "
                "the library.",
                own, times_text(readings.ratio(0, all_passes, 0, by_library)));
          }};
  return exercise;
}

}  // namespace warpglass::lessons
