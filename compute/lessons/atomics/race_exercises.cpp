// Runs the two racing kernels, and counts how wrong each is without its atomic or its barrier.

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/device/random_kernels.h"
#include "compute/lessons/atomics/atomics.h"
#include "compute/lessons/harness.h"

namespace warpglass::lessons {
namespace {

constexpr std::string_view race_file = "atomics/race_kernels.h";

TimedCase prepare_race(Device& device) {
  const LessonHarness harness(device, race_file);
  return [harness, counter = harness.allocate<unsigned>(1)](int is_atomic, int case_index) {
    const int count = racing_thread_counts.at(case_index);
    const double seconds = harness.seconds_of([&] {
      counter->zero();
      harness.run("count_racing", count, std::min(count, default_block_size), is_atomic, *counter);
    });
    const auto reached = static_cast<int>(counter->download().front());
    harness.require(is_atomic != 0 ? reached == count : reached >= 1 && reached <= count);
    return Reading{seconds, 1.0 * count, 1.0 * reached};
  };
}

TimedCase prepare_barrier(Device& device) {
  const LessonHarness harness(device, race_file);
  const int count = harness.scaled_count(20);
  return [harness, count, from = harness.scrambled(count), to = harness.allocate<unsigned>(count)](
             int has_barrier, int case_index) {
    const int block_size = swap_block_sizes.at(case_index);
    const double seconds =
        harness.seconds_of([&] { harness.run("swap_ends", count, block_size, has_barrier, *from, *to); });
    const std::vector<unsigned> found = to->download();
    int wrong = 0;
    for (int i = 0; i < count; ++i) wrong += found[i] != scramble(i ^ (block_size - 1)) ? 1 : 0;
    harness.require(has_barrier == 0 || wrong == 0);
    return Reading{seconds, 1.0 * count, 1.0 * wrong / count};
  };
}

}  // namespace

const Exercise& race_exercise() {
  static const Exercise exercise{
      .name = "race",
      .title = "What the counter reaches",
      .x_label = "threads",
      .cases = labels_of(racing_thread_counts),
      .series = {"counter += 1", "atomic"},
      .chart = Exercise::Chart::curves,
      .axis = Exercise::Axis::finding,
      .work_unit = "threads",
      .finding_text = [](double count) { return std::string(trimmed(si_text(count))); },
      .prepare = prepare_race,
      .model =
          [](const Readings& readings, int is_atomic, int case_index) {
            constexpr double resident_threads = 2048;
            return is_atomic != 0 ? racing_thread_counts.at(case_index)
                                  : std::ceil(racing_thread_counts.at(case_index) / resident_threads /
                                              readings.machine.sm_count);
          },
      .model_note = "threads that run together all read the same number",
      .question =
          "A million threads each add 1 to the same counter, with a plain +=. What does it hold at the end?",
      .is_asked = [](int is_atomic, int case_index) { return is_atomic == 0 && case_index > 0; },
      .answer =
          [](const Readings& readings) {
            return formatted(
                "{:.0f}, where an atomic gives {:.0f}. Nothing warns of the loss, and another run may give "
                "another number.",
                readings.at(0, 4).finding, readings.at(1, 4).finding);
          }};
  return exercise;
}

const Exercise& barrier_exercise() {
  static const Exercise exercise{
      .name = "barrier",
      .title = "Wrong results",
      .x_label = "block",
      .cases = labels_of(swap_block_sizes),
      .series = {"no barrier", "with a barrier"},
      .axis = Exercise::Axis::finding,
      .work_unit = "threads",
      .finding_text = [](double fraction) { return formatted("{:.2g}%", 100 * fraction); },
      .prepare = prepare_barrier,
      .model =
          [](const Readings& /*readings*/, int has_barrier, int case_index) {
            return has_barrier != 0 || swap_block_sizes.at(case_index) <= warp_size ? 0 : 0.5;
          },
      .model_note = "at worst, the earlier warp of each pair is wrong",
      .question =
          "Threads swap words through shared memory, and the barrier is left out. Would a test with blocks "
          "of 32 notice? With 256?",
      .is_asked = [](int has_barrier, int /*case_index*/) { return has_barrier == 0; },
      .answer =
          [](const Readings& readings) {
            return formatted(
                "{:.2g}% of the results are wrong in blocks of 32, and {:.2g}% in blocks of 256. One warp "
                "usually moves in step, which hides the bug. Nothing promises that it will.",
                100 * readings.at(0, 0).finding, 100 * readings.at(0, 3).finding);
          }};
  return exercise;
}

}  // namespace warpglass::lessons
