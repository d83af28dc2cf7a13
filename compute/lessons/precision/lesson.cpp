
#include "compute/base/format.h"
#include "compute/lessons/figures.h"
#include "compute/lessons/kit.h"
#include "compute/lessons/lessons.h"
#include "compute/lessons/precision/exercises.h"

namespace warpglass::lessons {
namespace {

struct Settings : LessonSettings {
  enum class Topic : std::uint8_t { speed, range };
  Topic topic = Topic::speed;
  Function function = Function::sine;
  int angle = 100;
};

const ParameterTable<Settings>& parameters() {
  static const auto table = lesson_parameters<Settings>([](const auto& add) {
    add(&Settings::topic, topic_parameter({"speed", "range"}));
    add(&Settings::function, {.name = "function",
                              .label = "Function",
                              .help = "The one that is timed.",
                              .choices = {"sin", "exp", "log"},
                              .applies = on_topics({"speed"})});
    add(&Settings::angle, {.name = "angle",
                           .label = "Largest angle",
                           .help = "The nearest range that was tried is shown.",
                           .limits = {1, angle_ranges.back()},
                           .logarithmic = true,
                           .applies = on_topics({"range"})});
  });
  return table;
}

/// A cell for each bit of the result's fraction, lit if the error leaves it right.
void draw_bits(Sketch& sketch, Box box, std::array<double, 3> errors, double done) {
  constexpr std::array bits{53, 24, 24};
  frame_figure(sketch, box, "Bits of a result that are right", "from the largest error found");
  box = box.inset(0, std::max(box.height() - 132, 0.0) / 2);
  for (int kind = 0; kind < 3; ++kind) {
    Box row = box.row(kind, 3).inset(0, 4);
    const int right =
        errors.at(kind) > 0 ? std::clamp(static_cast<int>(-std::log2(errors.at(kind))), 0, bits.at(kind)) : 0;
    sketch.write(row.take_left(58), arithmetic_names.at(kind), {.ink = Ink::quiet, .size = 14});
    sketch.write(row.take_right(66), formatted("{} of {}", right, bits.at(kind)), {.size = 14, .align = 1});
    for (int bit = 0; bit < bits.at(kind); ++bit)
      sketch.fill(cell_of(row, bit, bits.front()),
                  bit >= begun(done, bits.front())
                      ? Paint{Ink::control}
                      : (bit < right ? Paint{hue(kind + 1)} : Paint{Ink::error, 0.45}));
  }
}

/// A multiprocessor has fewer of some units, so a warp's lanes take turns on them.
void draw_units(Sketch& sketch, Box box, Function function, const Moment& moment) {
  const Machine& machine = moment.readings.machine;
  const std::array rates{machine.double_multiply_adds_per_second, machine.multiply_adds_per_second,
                         machine.special_functions_per_second};
  std::vector<Track> tracks;
  std::array<double, 3> slowness{};
  double longest = 1;
  for (int kind = 0; kind < 3; ++kind) {
    const double each = slowness.at(kind) =
        rates.at(kind) > 0 ? std::exp2(std::round(std::log2(rates[1] / rates.at(kind)))) : 1;
    Track& track = tracks.emplace_back(arithmetic_names.at(kind));
    for (int i = 0; i < instructions_of(function, static_cast<Arithmetic>(kind)); ++i)
      track.stints.push_back({i * each, (i + 1) * each, {hue(kind + 1)}});
    longest = std::max(longest, track.stints.back().to);
  }
  frame_figure(sketch, box, "One call, instruction by instruction",
               formatted("a double one takes {:.3g} turns, a native one {:.3g}", slowness[0], slowness[2]));
  draw_tracks(sketch, box, tracks, longest, moment.done);
}

Page page(const Values& values, const Classroom& /*classroom*/) {
  const Settings settings = parameters().read(values);
  const bool by_range = settings.topic == Settings::Topic::range;
  const int place = by_range ? nearest_of(angle_ranges, settings.angle) : -1;
  const Function function = by_range ? Function::sine : settings.function;
  return {by_range ? range_exercise() : function_exercise(function), place, "sum_function",
          [function, place](Sketch& sketch, const Moment& moment) {
            std::array<double, 3> errors{};
            for (int kind = 0; kind < 3; ++kind)
              errors.at(kind) =
                  (place >= 0 ? moment.readings.at(kind, place) : moment.readings.at(0, kind)).finding;
            const auto [left, right] = halves_of(sketch.room());
            draw_units(sketch, left, function, moment);
            draw_bits(sketch, right, errors, moment.done);
          }};
}

}  // namespace

const Lesson& precision() {
  static const Lesson lesson{"precision",
                             "Precision",
                             parameters().parameters(),
                             page,
                             {function_exercise(Function::sine), function_exercise(Function::exponential),
                              function_exercise(Function::logarithm), range_exercise()}};
  return lesson;
}

}  // namespace warpglass::lessons
