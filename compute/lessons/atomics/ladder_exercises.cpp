// Times the ladders of sums and of histograms, and models each rung by its atomics, its passes through shared
// memory or its bytes.
#include <map>

#include "compute/base/format.h"
#include "compute/device/random_kernels.h"
#include "compute/lessons/atomics/atomics.h"
#include "compute/lessons/harness.h"
#include "compute/lessons/models.h"

namespace warpglass::lessons {
namespace {

constexpr std::string_view ladder_file = "atomics/ladder_kernels.h";
constexpr int values_per_thread = 32;
enum Histogram : std::uint8_t { in_global, in_shared, in_shared_many_each };

int threads_for(int count, bool take_many) {
  return take_many ? std::max(count / values_per_thread, default_block_size) : count;
}

TimedCase prepare_reduction(Device& device) {
  const LessonHarness harness(device, ladder_file);
  const int count = harness.scaled_count(26);
  unsigned expected = 0;
  cpu::vectorised([&] {
    for (int i = 0; i < count; ++i) expected += scramble(i);
  });
  return [harness, count, expected, values = harness.scrambled(count), total = harness.allocate<unsigned>(1)](
             int /*series*/, int rung) {
    const auto sum = [&] {
      harness.run(reduction_kernels.at(rung),
                  threads_for(count, static_cast<Reduction>(rung) == Reduction::many_each),
                  default_block_size, count, *values, *total);
    };
    total->zero();
    sum();
    harness.require(total->download().front() == expected);
    return Reading{harness.seconds_of(sum), 1.0 * sizeof(unsigned) * count};
  };
}

/// Counts the passes through shared memory that one block makes. A warp's addition is two reads and a write.
/// Every warp first writes its values, and meets a barrier at each level, which costs about one pass.
double passes_per_block(Reduction rung) {
  constexpr int levels = 8;
  constexpr int warps = default_block_size / warp_size;
  double passes = warps * (1 + levels);
  for (int level = 0; level < levels; ++level) {
    std::map<int, std::vector<int>> words_of_warp;
    for (const Addition& each : additions_of(rung, default_block_size, level))
      words_of_warp[each.lane / warp_size].push_back(each.to);
    for (const auto& [warp, words] : words_of_warp) passes += 3 * conflict_degree(words);
  }
  return passes;
}

double reduction_model(const Readings& readings, int series, int case_index) {
  static const std::array passes{
      0.0, passes_per_block(Reduction::spread_lanes), passes_per_block(Reduction::spread_words),
      passes_per_block(Reduction::folded), passes_per_block(Reduction::folded) / values_per_thread};
  const Machine& machine = readings.machine;
  const double bytes = readings.at(series, case_index).work;
  const double count = bytes / sizeof(unsigned);
  // The compiler joins a warp's atomics into one.
  if (static_cast<Reduction>(case_index) == Reduction::atomics)
    return count / warp_size / machine.cycles_per_second();
  return std::max(bytes / machine.bytes_per_second,
                  count / default_block_size * passes.at(case_index) / machine.shared_passes_per_second);
}

TimedCase prepare_histogram(Device& device) {
  const LessonHarness harness(device, ladder_file);
  const int count = harness.scaled_count(24);
  std::vector<unsigned> finest(bin_counts.back());
  for (int i = 0; i < count; ++i) ++finest[scramble(i) % finest.size()];
  return [harness, count, finest, values = harness.scrambled(count),
          counts = harness.allocate<unsigned>(finest.size())](int series, int case_index) {
    const int bins = bin_counts.at(case_index);
    const auto run = [&] {
      harness.run(series == in_global ? "count_in_global" : "count_in_shared",
                  threads_for(count, series == in_shared_many_each), default_block_size, count, bins, *values,
                  *counts);
    };
    counts->zero();
    run();
    std::vector<unsigned> expected(finest.size());
    for (std::size_t bin = 0; bin < finest.size(); ++bin) expected[bin % bins] += finest[bin];
    harness.require(counts->download() == expected);
    return Reading{harness.seconds_of(run), 1.0 * sizeof(unsigned) * count};
  };
}

double histogram_model(const Readings& readings, int series, int case_index) {
  const double bytes = readings.at(series, case_index).work;
  const double count = bytes / sizeof(unsigned);
  const double bins = bin_counts.at(case_index);
  const double atomics_per_bin =
      series == in_global
          ? count / bins
          : count / default_block_size / (series == in_shared_many_each ? values_per_thread : 1);
  return std::max(bytes / readings.machine.bytes_per_second,
                  atomics_per_bin / readings.machine.cycles_per_second());
}

}  // namespace

std::vector<Addition> additions_of(Reduction rung, int words, int level) {
  std::vector<Addition> additions(words >> (level + 1));
  const auto count = static_cast<int>(additions.size());
  for (int i = 0; i < count; ++i) {
    const int spread = i << (level + 1);
    additions[i] = rung >= Reduction::folded ? Addition{i, i, i + count}
                                             : Addition{rung == Reduction::spread_lanes ? spread : i, spread,
                                                        spread + (1 << level)};
  }
  return additions;
}

const Exercise& reduction_exercise() {
  static const Exercise exercise{
      .name = "reduction",
      .title = "Time to sum a long vector",
      .cases = {"an atomic each", "tree, spread lanes", "tree, spread words", "tree, folded",
                "32 each, then fold"},
      .chart = Exercise::Chart::ladder,
      .prepare = prepare_reduction,
      .model = reduction_model,
      .model_note = "at best: atomics on one word, passes, or memory",
      .question =
          "Which gains more: arranging the tree well, or letting each thread add up 32 values before the "
          "tree begins?",
      .is_asked = [](int /*series*/, int rung) { return rung > 1; },
      .answer =
          [](const Readings& readings) {
            return formatted(
                "the best tree is {} as fast as the first, and summing in registers {} as fast again. That "
                "is {:.0f}% of this GPU's copy rate, so little is left to gain.",
                times_text(readings.ratio(0, 1, 0, 3)), times_text(readings.ratio(0, 3, 0, 4)),
                100 * readings.at(0, 4).rate() / readings.machine.bytes_per_second);
          }};
  return exercise;
}

const Exercise& histogram_exercise() {
  static const Exercise exercise{
      .name = "histogram",
      .title = "Time for a histogram",
      .x_label = "bins",
      .cases = labels_of(bin_counts),
      .series = {"global", "shared", "shared, 32 each"},
      .chart = Exercise::Chart::curves,
      .prepare = prepare_histogram,
      .model = histogram_model,
      .model_note = "at best: a bin takes one atomic a cycle",
      .question =
          "Each block could count in shared memory, and add its histogram to the real one afterwards. That "
          "is more work. Is it slower?",
      .is_asked = [](int series, int /*case_index*/) { return series != in_global; },
      .answer =
          [](const Readings& readings) {
            return formatted(
                "with 16 bins it is {} as fast, and {} once each thread counts 32 values. The queue for each "
                "bin is split among all the SMs.",
                times_text(readings.ratio(in_global, 2, in_shared, 2)),
                times_text(readings.ratio(in_global, 2, in_shared_many_each, 2)));
          }};
  return exercise;
}

}  // namespace warpglass::lessons
