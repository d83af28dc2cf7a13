#include <map>

#include "compute/base/format.h"
#include "compute/device/random_kernels.h"
#include "compute/lessons/atomics/exercises.h"
#include "compute/lessons/kit.h"
#include "compute/lessons/models.h"

namespace warpglass::lessons {
namespace {

constexpr std::string_view ladder_file = "atomics/ladder_kernels.h";
constexpr int many_each = 32;
enum Histogram : std::uint8_t { in_global, in_groups, in_busy_groups };

int items_for(int count, bool take_many) {
  return take_many ? std::max(count / many_each, Kit::usual_group) : count;
}

Rig reduction_rig(Device& device) {
  const Kit kit(device, ladder_file);
  const int count = kit.count(26);
  unsigned expected = 0;
  cpu::vectorised([&] {
    for (int i = 0; i < count; ++i) expected += scramble(i);
  });
  return [kit, count, expected, values = kit.scrambled(count), total = kit.room_for<unsigned>(1)](
             int /*series*/, int rung) {
    const auto sum = [&] {
      kit.run(reduction_kernels.at(rung),
              items_for(count, static_cast<Reduction>(rung) == Reduction::many_each), Kit::usual_group, count,
              *values, *total);
    };
    total->zero();
    sum();
    kit.require(total->download().front() == expected);
    return Reading{kit.seconds_of(sum), 1.0 * sizeof(unsigned) * count};
  };
}

/// A warp's addition is two reads and a write. Every warp first writes its values, and meets a barrier at
/// each level, which costs about a pass.
double passes_of_group(Reduction rung) {
  constexpr int levels = 8;
  constexpr int warps = Kit::usual_group / warp_size;
  double passes = warps * (1 + levels);
  for (int level = 0; level < levels; ++level) {
    std::map<int, std::vector<int>> words_of_warp;
    for (const Addition& each : additions_of(rung, Kit::usual_group, level))
      words_of_warp[each.lane / warp_size].push_back(each.to);
    for (const auto& [warp, words] : words_of_warp) passes += 3 * conflict_degree(words);
  }
  return passes;
}

double reduction_model(const Readings& readings, int series, int place) {
  static const std::array passes{0.0, passes_of_group(Reduction::spread_lanes),
                                 passes_of_group(Reduction::spread_words), passes_of_group(Reduction::folded),
                                 passes_of_group(Reduction::folded) / many_each};
  const Machine& machine = readings.machine;
  const double bytes = readings.at(series, place).work;
  const double count = bytes / sizeof(unsigned);
  // The compiler joins a warp's atomics into one.
  if (static_cast<Reduction>(place) == Reduction::atomics)
    return count / warp_size / machine.cycles_per_second();
  return std::max(bytes / machine.bytes_per_second,
                  count / Kit::usual_group * passes.at(place) / machine.shared_passes_per_second);
}

Rig histogram_rig(Device& device) {
  const Kit kit(device, ladder_file);
  const int count = kit.count(24);
  std::vector<unsigned> finest(bin_counts.back());
  for (int i = 0; i < count; ++i) ++finest[scramble(i) % finest.size()];
  return [kit, count, finest, values = kit.scrambled(count), counts = kit.room_for<unsigned>(finest.size())](
             int series, int place) {
    const int bins = bin_counts.at(place);
    const auto run = [&] {
      kit.run(series == in_global ? "count_in_global" : "count_in_groups",
              items_for(count, series == in_busy_groups), Kit::usual_group, count, bins, *values, *counts);
    };
    counts->zero();
    run();
    std::vector<unsigned> expected(finest.size());
    for (std::size_t bin = 0; bin < finest.size(); ++bin) expected[bin % bins] += finest[bin];
    kit.require(counts->download() == expected);
    return Reading{kit.seconds_of(run), 1.0 * sizeof(unsigned) * count};
  };
}

double histogram_model(const Readings& readings, int series, int place) {
  const double bytes = readings.at(series, place).work;
  const double count = bytes / sizeof(unsigned);
  const double bins = bin_counts.at(place);
  const double turns = series == in_global
                           ? count / bins
                           : count / Kit::usual_group / (series == in_busy_groups ? many_each : 1);
  return std::max(bytes / readings.machine.bytes_per_second, turns / readings.machine.cycles_per_second());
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
      .rig = reduction_rig,
      .model = reduction_model,
      .model_note = "at best: turns at one word, passes, or memory",
      .question =
          "Which gains more: arranging the tree well, or letting each item add up 32 values before the tree "
          "begins?",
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
      .across = "bins",
      .cases = labels_of(bin_counts),
      .series = {"global", "shared", "shared, 32 each"},
      .chart = Exercise::Chart::curves,
      .rig = histogram_rig,
      .model = histogram_model,
      .model_note = "at best: a bin takes one atomic a cycle",
      .question =
          "Each group could count in shared memory, and add its histogram to the real one afterwards. That "
          "is more work. Is it slower?",
      .is_asked = [](int series, int /*place*/) { return series != in_global; },
      .answer =
          [](const Readings& readings) {
            return formatted(
                "with 16 bins it is {} as fast, and {} once each item counts 32 values. The queue for each "
                "bin is split among all the multiprocessors.",
                times_text(readings.ratio(in_global, 2, in_groups, 2)),
                times_text(readings.ratio(in_global, 2, in_busy_groups, 2)));
          }};
  return exercise;
}

}  // namespace warpglass::lessons
