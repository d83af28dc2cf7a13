
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/device/random_kernels.h"
#include "compute/lessons/atomics/exercises.h"
#include "compute/lessons/kit.h"

namespace warpglass::lessons {
namespace {

constexpr std::string_view race_file = "atomics/race_kernels.h";

Rig race_rig(Device& device) {
  const Kit kit(device, race_file);
  return [kit, counter = kit.room_for<unsigned>(1)](int is_atomic, int place) {
    const int count = racing_items.at(place);
    const double seconds = kit.seconds_of([&] {
      counter->zero();
      kit.run("count_racing", count, std::min(count, Kit::usual_group), is_atomic, *counter);
    });
    const auto reached = static_cast<int>(counter->download().front());
    kit.require(is_atomic != 0 ? reached == count : reached >= 1 && reached <= count);
    return Reading{seconds, 1.0 * count, 1.0 * reached};
  };
}

Rig barrier_rig(Device& device) {
  const Kit kit(device, race_file);
  const int count = kit.count(20);
  return [kit, count, from = kit.scrambled(count), to = kit.room_for<unsigned>(count)](int waits, int place) {
    const int group = swapping_groups.at(place);
    const double seconds = kit.seconds_of([&] { kit.run("swap_ends", count, group, waits, *from, *to); });
    const std::vector<unsigned> found = to->download();
    int wrong = 0;
    for (int i = 0; i < count; ++i) wrong += found[i] != scramble(i ^ (group - 1)) ? 1 : 0;
    kit.require(waits == 0 || wrong == 0);
    return Reading{seconds, 1.0 * count, 1.0 * wrong / count};
  };
}

}  // namespace

const Exercise& race_exercise() {
  static const Exercise exercise{
      .name = "race",
      .title = "What the counter reaches",
      .across = "items",
      .cases = labels_of(racing_items),
      .series = {"counter += 1", "atomic"},
      .chart = Exercise::Chart::curves,
      .axis = Exercise::Axis::finding,
      .work_unit = "items",
      .finding_text = [](double count) { return std::string(trimmed(si_text(count))); },
      .rig = race_rig,
      .model =
          [](const Readings& readings, int is_atomic, int place) {
            constexpr double resident_items = 2048;
            return is_atomic != 0 ? racing_items.at(place)
                                  : std::ceil(racing_items.at(place) / resident_items /
                                              readings.machine.multiprocessors);
          },
      .model_note = "items that run together all read the same number",
      .question =
          "A million items each add 1 to the same counter, with a plain +=. What does it hold at the end?",
      .is_asked = [](int is_atomic, int place) { return is_atomic == 0 && place > 0; },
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
      .across = "group",
      .cases = labels_of(swapping_groups),
      .series = {"no barrier", "with a barrier"},
      .axis = Exercise::Axis::finding,
      .work_unit = "items",
      .finding_text = [](double fraction) { return formatted("{:.2g}%", 100 * fraction); },
      .rig = barrier_rig,
      .model = [](const Readings& /*readings*/, int waits,
                  int place) { return waits != 0 || swapping_groups.at(place) <= warp_size ? 0 : 0.5; },
      .model_note = "at worst, the earlier warp of each pair is wrong",
      .question =
          "Items swap words through shared memory, and the barrier is left out. Would a test with groups of "
          "32 notice? With 256?",
      .is_asked = [](int waits, int /*place*/) { return waits == 0; },
      .answer =
          [](const Readings& readings) {
            return formatted(
                "{:.2g}% of the results are wrong in groups of 32, and {:.2g}% in groups of 256. One warp "
                "usually moves in step, which hides the bug. Nothing promises that it will.",
                100 * readings.at(0, 0).finding, 100 * readings.at(0, 3).finding);
          }};
  return exercise;
}

}  // namespace warpglass::lessons
