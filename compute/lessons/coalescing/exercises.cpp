#include "compute/lessons/coalescing/exercises.h"

#include "compute/base/format.h"
#include "compute/lessons/kit.h"
#include "compute/lessons/models.h"

namespace warpglass::lessons {
namespace {

constexpr std::string_view file = "coalescing/pattern_kernels.h";
enum Layout : std::uint8_t { array_of_structures, structure_of_arrays };

Rig copy_rig(Device& device, bool by_stride) {
  const Kit kit(device, file);
  const int count = kit.count(by_stride ? 24 : 26);
  return [kit, count, by_stride, from = kit.numbered(by_stride ? warp_size * count : count + warp_size),
          to = kit.room_for<float>(count)](int /*series*/, int place) {
    const int offset = by_stride ? 0 : place;
    const int stride = by_stride ? place + 1 : 1;
    const double seconds = kit.seconds_of(
        [&] { kit.run("copy_pattern", count / 4, Kit::usual_group, offset, stride, *from, *to); });
    kit.check(*to, count, [&](int i) { return Kit::value_at(offset + std::int64_t{i} * stride); });
    return Reading{seconds, 2.0 * sizeof(float) * count};
  };
}

Rig structures_rig(Device& device) {
  const Kit kit(device, file);
  const int count = kit.count(24);
  return [kit, count, particles = kit.room_for<float>(structure_sizes.back() * count)](int series,
                                                                                       int place) {
    const int to_next_particle = series == array_of_structures ? structure_sizes.at(place) : 1;
    const int to_next_field = series == array_of_structures ? 1 : count;
    const auto push = [&] {
      kit.run("push_particles", count, Kit::usual_group, count, to_next_particle, to_next_field, *particles);
    };
    kit.renumber(*particles);
    push();
    kit.check(*particles, count * to_next_particle, [&](int word) {
      return Kit::value_at(word) + (word % to_next_particle == 0 ? Kit::value_at(word + to_next_field) : 0);
    });
    return Reading{kit.seconds_of(push), 3.0 * sizeof(float) * count};
  };
}

double sectors_in(const Addresses& words) { return static_cast<double>(sectors_of(words).size()); }

/// From the sectors that each warp moves, of which it uses `words` a lane.
double seconds_for(const Readings& readings, int series, int place, double sectors, int words) {
  const double warps = readings.at(series, place).work / sizeof(float) / words / warp_size;
  return warps * sectors * sector_bytes / readings.machine.bytes_per_second;
}

constexpr const char* model_note = "sectors moved, at this GPU's copy rate";

}  // namespace

const Exercise& offset_exercise() {
  static const Exercise exercise{
      .name = "offset",
      .title = "Time to copy, starting some words in",
      .across = "offset",
      .cases = labels_of(counting(0, warp_size)),
      .rig = [](Device& device) { return copy_rig(device, false); },
      .model =
          [](const Readings& readings, int series, int place) {
            return seconds_for(readings, series, place, sectors_in(strided(1, place)) + 4, 2);
          },
      .model_note = model_note,
      .question =
          "Start one word late, and a warp's 32 words touch five sectors in place of four. How much slower "
          "is the copy?",
      .is_asked = [](int /*series*/, int place) { return place > 0; },
      .answer =
          [](const Readings& readings) {
            return formatted(
                "{} the time, where the model says 1.12×. With a cache, the extra sector is one that the "
                "next warp wants anyway. Early GPUs had none, and lost far more.",
                times_text(readings.ratio(0, 1, 0, 0)));
          }};
  return exercise;
}

const Exercise& stride_exercise() {
  static const Exercise exercise{
      .name = "stride",
      .title = "Time to copy the same number of words",
      .across = "stride",
      .cases = labels_of(counting(1, warp_size)),
      .rig = [](Device& device) { return copy_rig(device, true); },
      .model =
          [](const Readings& readings, int series, int place) {
            return seconds_for(readings, series, place, sectors_in(strided(place + 1)) + 4, 2);
          },
      .model_note = model_note,
      .question =
          "Each lane still reads one word and writes one. How much slower is it to read every 8th word? And "
          "every 16th?",
      .is_asked = [](int /*series*/, int place) { return place > 1; },
      .answer =
          [](const Readings& readings) {
            return formatted(
                "{} at a stride of 8, where every lane needs a sector of its own. The model stops there, but "
                "16 takes {}: this memory delivers more than one sector at a time.",
                times_text(readings.ratio(0, 7, 0, 0)), times_text(readings.ratio(0, 15, 0, 0)));
          }};
  return exercise;
}

const Exercise& structures_exercise() {
  static const Exercise exercise{
      .name = "structures",
      .title = "Time for x += v",
      .across = "fields",
      .cases = labels_of(structure_sizes),
      .series = {"array of structures", "structure of arrays"},
      .rig = structures_rig,
      .model =
          [](const Readings& readings, int series, int place) {
            // Together, x and v come in one read; apart, in two. Then x is written.
            const double sectors = series == array_of_structures
                                       ? 2 * sectors_in(strided(structure_sizes.at(place)))
                                       : 3 * sectors_in(strided(1));
            return seconds_for(readings, series, place, sectors, 3);
          },
      .model_note = model_note,
      .question =
          "A particle has 8 fields, and this kernel uses two of them. Which layout is faster, and by how "
          "much?",
      .is_asked = [](int /*series*/, int place) { return place > 0; },
      .answer =
          [](const Readings& readings) {
            return formatted(
                "the array of structures takes {} the time. Its six unused fields share a sector with the "
                "two that are wanted, so they travel both ways too.",
                times_text(readings.ratio(array_of_structures, 4, structure_of_arrays, 4)));
          }};
  return exercise;
}

}  // namespace warpglass::lessons
