#include "compute/lessons/shared_memory/exercises.h"

#include "compute/base/format.h"
#include "compute/lessons/kit.h"
#include "compute/lessons/models.h"
#include "compute/lessons/shared_memory/caches.h"

namespace warpglass::lessons {
namespace {

constexpr std::string_view file = "shared_memory/bank_kernels.h";

/// The size of a trail decides which cache holds it.
Rig levels_rig(Device& device) {
  return [kit = Kit(device, "shared_memory/level_kernels.h")](int /*series*/, int level) {
    constexpr int hop_words = 33 * 32;
    const int words = std::array{1 << 11, 1 << 11, 1 << 19, std::max(kit.count(27), 1 << 19)}.at(level);
    const int hops = level == 3 ? 4096 : 16'384;
    Buffer<int> trail(kit.device(), words);
    Buffer<int> place(kit.device(), std::array{0});
    kit.run("lay_trail", words, Kit::usual_group, words, trail);
    const int items = level == 0 ? Kit::usual_group : 1;
    std::int64_t taken = 0;
    const double seconds = kit.seconds_of([&] {
      kit.run(level == 0 ? "follow_in_shared" : "follow_in_global", items, items, hops, trail, place);
      taken += hops;
    });
    kit.require(place.download().front() == taken * hop_words % words);
    return Reading{seconds / hops, 1};
  };
}

Rig banks_rig(Device& device) {
  const Kit kit(device, file);
  return [kit, ends = kit.room_for<int>(kit.count(20))](int /*series*/, int stride) {
    constexpr int turns = 1000;
    constexpr int ring_words = 34 * banks;
    const auto count = static_cast<int>(ends->size());
    const double seconds =
        kit.seconds_of([&] { kit.run("read_banks", count, Kit::usual_group, stride, turns, *ends); });
    kit.check(*ends, count, [&](int i) { return (i % warp_size * stride + turns) % ring_words; });
    return Reading{seconds, 1.0 * count / warp_size * turns * conflict_degree(strided(stride))};
  };
}

Rig transpose_rig(Device& device) {
  const Kit kit(device, file);
  const int count = kit.count(26);
  return [kit, count, from = kit.numbered(count), to = kit.room_for<float>(count)](int /*series*/, int rung) {
    const auto side = static_cast<int>(std::sqrt(count));
    const bool by_tile = rung >= unpadded_rung;
    to->zero();
    const double seconds = kit.seconds_of([&] {
      kit.run(by_tile ? "transpose_by_tile" : "move_directly", count / 4, Kit::usual_group, side,
              by_tile ? banks + rung - unpadded_rung : rung, *from, *to);
    });
    kit.check(*to, count, [&](int i) { return Kit::value_at(rung == 0 ? i : i % side * side + i / side); });
    return Reading{seconds, 2.0 * sizeof(float) * count};
  };
}

double transpose_model(const Readings& readings, int series, int rung) {
  const double warps = readings.at(series, rung).work / (2 * sizeof(float) * warp_size);
  const double sectors = rung == 1 ? 4 + warp_size : 4 + 4;
  const int passes = rung < unpadded_rung ? 0 : 1 + conflict_degree(strided(banks + rung - unpadded_rung));
  return warps * std::max(sectors * sector_bytes / readings.machine.bytes_per_second,
                          passes / readings.machine.shared_passes_per_second);
}

Rig caches_rig([[maybe_unused]] Device& device) {
#if WARPGLASS_HAS_CUDA
  const Kit kit(device, file);
  return [kit, walk = table_walker(device), ends = kit.room_for<int>(kit.count(20))](int series, int place) {
    constexpr int turns = 250;
    const auto count = static_cast<int>(ends->size());
    const int distinct = distinct_words.at(place);
    const double seconds = kit.seconds_of([&] { walk(static_cast<Store>(series), distinct, turns, *ends); });
    kit.check(*ends, count, [&](int i) { return (i % distinct + warp_size * turns) % table_words; });
    return Reading{seconds, 1.0 * count / warp_size * turns};
  };
#else
  return nullptr;
#endif
}

}  // namespace

const Exercise& levels_exercise() {
  static const Exercise exercise{
      .name = "levels",
      .title = "The wait for one load",
      .cases = {"shared memory", "first cache", "second cache", "global memory"},
      .chart = Exercise::Chart::ladder,
      .work_unit = "loads",
      .rig = levels_rig,
      .model =
          [](const Readings& readings, int /*series*/, int level) {
            return std::array{30, 40, 250, 600}.at(level) / readings.machine.cycles_per_second();
          },
      .model_note = "30, 40, 250 and 600 cycles, as is typical",
      .question =
          "One item follows a trail, so each load must wait for the last. How much longer does global memory "
          "take than shared?",
      .is_asked = [](int /*series*/, int level) { return level > 0; },
      .answer =
          [](const Readings& readings) {
            return formatted(
                "{} as long, or {:.0f} cycles. The caches that now lie between take {} and {}, but only "
                "shared memory is the programmer's to fill.",
                times_text(readings.ratio(0, 3, 0, 0)),
                readings.at(0, 3).seconds * readings.machine.cycles_per_second(),
                times_text(readings.ratio(0, 1, 0, 0)), times_text(readings.ratio(0, 2, 0, 0)));
          }};
  return exercise;
}

const Exercise& banks_exercise() {
  static const Exercise exercise{
      .name = "banks",
      .title = "Time for the same reads of shared memory",
      .across = "stride",
      .cases = labels_of(counting(0, max_bank_stride)),
      .work_unit = "passes",
      .rig = banks_rig,
      .model =
          [](const Readings& readings, int series, int place) {
            return readings.at(series, place).work / readings.machine.shared_passes_per_second;
          },
      .model_note = "passes, one a cycle on each multiprocessor",
      .question =
          "Which is slower: lanes that read shared memory 32 words apart, or 33 words apart? And if all read "
          "the same word?",
      .is_asked = [](int /*series*/, int place) { return place == 0 || place > 4; },
      .answer =
          [](const Readings& readings) {
            return formatted(
                "32 apart takes {} the time of neighbouring words, and 33 apart {}. Only the bank matters, "
                "not the distance. One word for all is a broadcast: {}.",
                times_text(readings.ratio(0, 32, 0, 1)), times_text(readings.ratio(0, 33, 0, 1)),
                times_text(readings.ratio(0, 0, 0, 1)));
          }};
  return exercise;
}

const Exercise& transpose_exercise() {
  static const Exercise exercise{
      .name = "transpose",
      .title = "Time to transpose a matrix",
      .cases = {"a plain copy", "directly", "by a tile, 32 wide", "padded to 33", "padded to 34"},
      .chart = Exercise::Chart::ladder,
      .rig = transpose_rig,
      .model = transpose_model,
      .model_note = "sectors or passes, whichever take longer",
      .question =
          "A tile in shared memory lets both the reads and the writes coalesce. What does one unused word at "
          "the end of each of its rows gain?",
      .is_asked = [](int /*series*/, int rung) { return rung >= unpadded_rung; },
      .answer =
          [](const Readings& readings) {
            return formatted(
                "the tile is {} as fast as the direct way, and padding makes it {} as fast again. It then "
                "takes {} the time of a plain copy.",
                times_text(readings.ratio(0, 1, 0, 2)), times_text(readings.ratio(0, 2, 0, 3)),
                times_text(readings.ratio(0, 3, 0, 0)));
          }};
  return exercise;
}

const Exercise& caches_exercise() {
  static const Exercise exercise{
      .name = "caches",
      .title = "Time to read a small table",
      .across = "words",
      .cases = labels_of(distinct_words),
      .series = {"constant", "texture", "global"},
      .chart = Exercise::Chart::curves,
      .work_unit = "requests",
      .needs_cuda = true,
      .rig = caches_rig,
      .model =
          [](const Readings& readings, int series, int place) {
            return readings.at(series, 0).seconds *
                   (static_cast<Store>(series) == Store::constant ? distinct_words.at(place) : 1);
          },
      .model_note = "the time for one word, times the turns",
      .question =
          "A table fits in every cache. Is constant memory still a good place for it when each lane wants a "
          "different word?",
      .is_asked = [](int /*series*/, int place) { return place > 0; },
      .answer =
          [](const Readings& readings) {
            return formatted(
                "32 different words take constant memory {} as long as one, the texture {} and a plain load "
                "{}. Plain loads are now cached too, so a texture is mainly for its filtering.",
                times_text(readings.ratio(0, 5, 0, 0)), times_text(readings.ratio(1, 5, 1, 0)),
                times_text(readings.ratio(2, 5, 2, 0)));
          }};
  return exercise;
}

}  // namespace warpglass::lessons
