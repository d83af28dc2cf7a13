#include "compute/lessons/occupancy/exercises.h"

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/lessons/kit.h"
#include "compute/lessons/occupancy/calculator.h"
#include "compute/lessons/timings.h"

namespace warpglass::lessons {
namespace {

constexpr std::array loads_in_flight{1, 4};

Rig rig(Device& device) {
  const Kit kit(device, "occupancy/latency_kernels.h");
  const int count = kit.count(26);
  return [kit, count, from = kit.numbered(count), to = kit.room_for<float>(count)](int series,
                                                                                   int place) -> Reading {
    // The launch has only so many blocks, of two warps each, and they are dealt out evenly.
    const int warps = resident_warps.at(place);
    if (const int architecture = architecture_of(kit.device());
        architecture > 0 && warps > Occupancy(gpu_like(architecture), {2 * warp_size}).warps)
      return {};
    to->zero();
    const double seconds = kit.seconds_of([&] {
      kit.run(series == 0 ? "copy_one_at_a_time" : "copy_four_at_a_time",
              kit.device().sm_count() * warps * warp_size, 2 * warp_size, count, *from, *to);
    });
    kit.check(*to, count, Kit::value_at);
    return {seconds, 2.0 * sizeof(float) * count};
  };
}

/// With few warps, each load is waited for in full.
double latency_seconds(const Readings& readings) {
  return 2.0 * sizeof(float) * warp_size * resident_warps.front() * readings.machine.multiprocessors /
         readings.at(0, 0).rate();
}

}  // namespace

const Exercise& latency_exercise() {
  static const Exercise exercise{
      .name = "latency",
      .title = "Rate of a copy",
      .across = "warps",
      .cases = labels_of(resident_warps),
      .series = {"1 load at a time", "4 at a time"},
      .axis = Exercise::Axis::rate,
      .rig = rig,
      .model =
          [](const Readings& readings, int series, int place) {
            const double in_flight =
                1.0 * loads_in_flight.at(series) * resident_warps.at(place) / resident_warps.front();
            return readings.at(series, place).work /
                   std::min(in_flight * readings.at(0, 0).rate(), readings.machine.bytes_per_second);
          },
      .model_note = "bytes in flight ÷ latency, up to the copy ceiling",
      .question =
          "A load takes hundreds of cycles. How much faster is a copy with 32 warps on each multiprocessor "
          "than with 4? Could 8 do as well?",
      .is_asked = [](int /*series*/, int place) { return place > 1; },
      .answer =
          [](const Readings& readings) {
            return formatted(
                "{} as fast, since others work while one waits {}. Eight warps with four loads each reach "
                "{:.0f}% of that: what counts is bytes in flight, and occupancy is one way to get them.",
                times_text(readings.ratio(0, 1, 0, 6)), duration_text(latency_seconds(readings)),
                100 * readings.ratio(0, 6, 1, 2));
          }};
  return exercise;
}

}  // namespace warpglass::lessons
