// Drives the radix sort's three kernels, checks the order after each pass, and times the sort against CUB's.

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/device/random_kernels.h"
#include "compute/lessons/atomics/atomics.h"
#include "compute/lessons/harness.h"

namespace warpglass::lessons {
namespace {

// The cases are the single passes, and then these two.
constexpr int all_passes = radix_passes;
constexpr int by_library = radix_passes + 1;

class Sorter {
 public:
  explicit Sorter(Device& device)
      : harness_(device, "atomics/radix_kernels.h"),
        count_(harness_.scaled_count(24)),
        unsorted_(harness_.scrambled(count_)),
        keys_{Buffer<unsigned>(device, count_), Buffer<unsigned>(device, count_)},
        counts_(device, digits * blocks()),
        totals_(device, digits) {
    for (int i = 0; i < count_; ++i) checksum_ += scramble(scramble(i));
  }

  /// Passes must be timed in order, since each works on what the last has left.
  Reading time(int case_index) {
    if (case_index < radix_passes) {
      const double seconds = harness_.seconds_of([&] { queue_pass(case_index); });
      check(keys_.at(case_index % 2).download(0, std::min(count_, 1 << 16)), 4 * (case_index + 1));
      return {seconds, 1.0 * count_};
    }
    std::function<void()> sort = [this] {
      for (int pass = 0; pass < radix_passes; ++pass) queue_pass(pass);
    };
    if (case_index == by_library) {
      if (harness_.device().backend() != Backend::cuda) return {};
#if WARPGLASS_HAS_CUDA
      sort = library_sort(*unsorted_, keys_.back());
#endif
    }
    keys_.back().zero();
    const double seconds = harness_.seconds_of(sort);
    const std::vector<unsigned> sorted = keys_.back().download();
    check(sorted, 32);
    // The keys are in order. The checksum shows that they are also the same keys.
    unsigned checksum = 0;
    for (const unsigned key : sorted) checksum += scramble(key);
    harness_.require(checksum == checksum_);
    return {seconds, 1.0 * count_};
  }

 private:
  static constexpr int digits = 16;
  static constexpr int keys_per_thread = 8;

  [[nodiscard]] int blocks() const { return count_ / keys_per_thread / default_block_size; }

  void queue_pass(int pass) {
    const Buffer<unsigned>& from = pass == 0 ? *unsorted_ : keys_.at((pass + 1) % 2);
    const int shift = 4 * pass;
    harness_.run("count_digits", count_ / keys_per_thread, default_block_size, shift, from, counts_);
    harness_.run("scan_counts", digits * default_block_size, default_block_size, blocks(), counts_, totals_);
    harness_.run("scatter_keys", count_ / keys_per_thread, default_block_size, shift, counts_, totals_, from,
                 keys_.at(pass % 2));
  }

  void check(const std::vector<unsigned>& keys, int bits) const {
    harness_.require(std::ranges::is_sorted(keys, {}, [bits](unsigned key) { return key << (32 - bits); }));
  }

  LessonHarness harness_;
  int count_;
  SharedBuffer<unsigned> unsorted_;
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
      .x_label = "pass",
      .cases = {"1", "2", "3", "4", "5", "6", "7", "8", "all 8", "CUB"},
      .work_unit = "keys",
      .prepare = [](Device& device) -> TimedCase {
        return [sorter = std::make_shared<Sorter>(device)](int /*series*/, int case_index) {
          return sorter->time(case_index);
        };
      },
      .model =
          [](const Readings& readings, int series, int case_index) {
            // This sort reads twice and writes once in each pass. CUB reads once to count, and then reads and
            // writes in each of four passes.
            const int trips =
                case_index == by_library ? 1 + 2 * 4 : 3 * (case_index == all_passes ? radix_passes : 1);
            return trips * sizeof(unsigned) * readings.at(series, case_index).work /
                   readings.machine.bytes_per_second;
          },
      .model_note = "at best: the keys' trips through memory",
      .question =
          "This sort is a hundred lines, and takes eight passes. How close does it come to NVIDIA's library, "
          "CUB?",
      .is_asked = [](int /*series*/, int case_index) { return case_index == by_library; },
      .answer =
          [](const Readings& readings) {
            const std::string rate_text =
                formatted("it sorts {} keys a second", trimmed(si_text(readings.at(0, all_passes).rate())));
            if (std::isnan(readings.at(0, by_library).seconds)) return rate_text + ". CUB needs CUDA.";
            return formatted(
                "{}, and CUB is {} as fast. CUB takes eight bits a pass, and reads each key once in it. Use "
                "the library.",
                rate_text, times_text(readings.ratio(0, all_passes, 0, by_library)));
          }};
  return exercise;
}

}  // namespace warpglass::lessons
