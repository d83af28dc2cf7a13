#include "compute/lessons/index_space/exercises.h"

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/lessons/kit.h"

namespace warpglass::lessons {
namespace {

constexpr double bytes_of_item = 3 * sizeof(float);
constexpr std::string_view file = "index_space/vector_kernels.h";
enum Where : std::uint8_t { one_core, resident, with_copies };

/// b is a, one place on.
float sum_at(int i) { return Kit::value_at(i) + Kit::value_at(i + 1); }

std::vector<float> host_vector(int count, int first) {
  std::vector<float> values(count);
  for (int i = 0; i < count; ++i) values[i] = Kit::value_at(first + i);
  return values;
}

struct Vectors {
  Vectors(const Kit& kit, int count)
      : host_a(host_vector(count, 0)),
        host_b(host_vector(count, 1)),
        host_c(count),
        a(kit.device(), host_a),
        b(kit.device(), host_b),
        c(kit.device(), count) {}

  std::vector<float> host_a, host_b, host_c;
  Buffer<float> a, b, c;
};

Rig groups_rig(Device& device) {
  const Kit kit(device, file);
  const int count = kit.count(24);
  return [kit, count, data = std::make_shared<Vectors>(kit, count)](int /*series*/, int place) -> Reading {
    const int group = group_sizes.at(place);
    // Many GPUs of other makes stop at 256.
    if (group > Kit::usual_group && kit.device().backend() != Backend::cuda) return {};
    data->c.zero();
    const double seconds =
        kit.seconds_of([&] { kit.run("add_vectors", count, group, count, data->a, data->b, data->c); });
    kit.check(data->c, count, sum_at);
    return {seconds, bytes_of_item * count};
  };
}

Reading add_on_one_core(const Kit& kit, Vectors& data, int count) {
  // One short loop is over before the clock has moved.
  const int repeats = std::max((1 << 18) / count, 1);
  const double seconds = kit.wall_seconds_of([&] {
    for (int repeat = 0; repeat < repeats; ++repeat) {
      cpu::vectorised([a = data.host_a.data(), b = data.host_b.data(), c = data.host_c.data(), count] {
        cpu::for_each_lane(0, count, [=](int i) { c[i] = a[i] + b[i]; });
      });
    }
  });
  kit.require(data.host_c[count - 1] == sum_at(count - 1));
  return {seconds / repeats, bytes_of_item * count};
}

Rig sizes_rig(Device& device) {
  const Kit kit(device, file);
  const int most = std::clamp(kit.count(26), 1 << 18, vector_lengths.back());
  return [kit, most, data = std::make_shared<Vectors>(kit, most)](int series, int place) -> Reading {
    const int count = vector_lengths.at(place);
    if (count > most) return {};
    if (series == one_core) return add_on_one_core(kit, *data, count);
    data->c.zero();
    const double seconds = kit.wall_seconds_of([&] {
      if (series == with_copies) {
        data->a.upload(std::span(data->host_a).first(count));
        data->b.upload(std::span(data->host_b).first(count));
      }
      kit.run("add_vectors", count, Kit::usual_group, count, data->a, data->b, data->c);
      if (series == with_copies)
        kit.device().download(data->c.data(), 0, std::as_writable_bytes(std::span(data->host_c).first(count)),
                              Queue::solver);
    });
    kit.check(data->c, count, sum_at);
    return {seconds, bytes_of_item * count};
  };
}

/// "from 256k items on", or "at none of these sizes".
std::string when_it_wins(const Readings& readings, int series) {
  int from = -1;
  for (int place = 0; place < readings.cases; ++place) {
    const double ratio = readings.ratio(series, place, one_core, place);
    if (ratio >= 1) from = -1;
    if (ratio < 1 && from < 0) from = place;
  }
  return from < 0 ? "at none of these sizes" : formatted("from {} items on", labels_of(vector_lengths)[from]);
}

}  // namespace

const Exercise& groups_exercise() {
  static const Exercise exercise{
      .name = "groups",
      .title = "Time to add two long vectors",
      .across = "group",
      .cases = labels_of(group_sizes),
      .chart = Exercise::Chart::curves,
      .rig = groups_rig,
      .model =
          [](const Readings& readings, int series, int place) {
            const double groups = readings.at(series, place).work / bytes_of_item / group_sizes.at(place);
            return std::max(readings.at(series, place).work / readings.machine.bytes_per_second,
                            groups / readings.machine.cycles_per_second());
          },
      .model_note = "one group starts a cycle, or memory sets the pace",
      .question =
          "The same items can be cut into groups of any size. How much slower are groups of 1 than groups of "
          "256?",
      .is_asked = [](int /*series*/, int place) { return group_sizes.at(place) < 64; },
      .answer =
          [](const Readings& readings) {
            return formatted(
                "{} the time, and groups of 32 still take {}. A group of 1 leaves 31 lanes of its warp idle, "
                "and every group has to be started.",
                times_text(readings.ratio(0, 0, 0, 9)), times_text(readings.ratio(0, 5, 0, 9)));
          }};
  return exercise;
}

const Exercise& sizes_exercise() {
  static const Exercise exercise{
      .name = "sizes",
      .title = "Time to add two vectors",
      .across = "items",
      .cases = labels_of(vector_lengths),
      .series = {"one CPU core", "GPU", "GPU with copies"},
      .chart = Exercise::Chart::curves,
      .rig = sizes_rig,
      .model =
          [](const Readings& readings, int series, int place) {
            const Machine& machine = readings.machine;
            return series == resident
                       ? machine.launch_seconds + readings.at(series, place).work / machine.bytes_per_second
                       : NAN;
          },
      .model_note = "a launch, plus 12 bytes an item",
      .question =
          "How long must the vectors be before the GPU beats one CPU core? And if they have to be copied "
          "there and back?",
      .is_asked = [](int series, int place) { return series != one_core && place > 1; },
      .answer =
          [](const Readings& readings) {
            return formatted(
                "the GPU wins {}, since even an empty launch takes {}. With the copies it wins {}: one "
                "addition cannot pay for moving 12 bytes.",
                when_it_wins(readings, resident), duration_text(readings.machine.launch_seconds),
                when_it_wins(readings, with_copies));
          }};
  return exercise;
}

}  // namespace warpglass::lessons
