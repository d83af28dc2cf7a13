#include "compute/lessons/precision/exercises.h"

#include "compute/base/format.h"
#include "compute/device/random_kernels.h"
#include "compute/lessons/kit.h"

namespace warpglass::lessons {
namespace {

constexpr std::array short_names{"sin", "exp", "log"};

long double exactly(Function function, long double x) {
  if (function == Function::sine) return std::sin(x);
  return function == Function::exponential ? std::exp(x) : std::log(x);
}

Kit kit_for(Device& device, Function function, Arithmetic arithmetic) {
  const std::string name = short_names.at(static_cast<std::size_t>(function));
  const bool is_cuda = device.backend() == Backend::cuda;
  std::string call = is_cuda && arithmetic != Arithmetic::full_double ? name + "f" : name;
  if (arithmetic == Arithmetic::native) call = (is_cuda ? "__" : "native_") + call;
  return {device, "precision/function_kernels.h",
          formatted("#define REAL {}\n#define FUNCTION {}\n",
                    arithmetic == Arithmetic::full_double ? "double" : "float", call)};
}

/// The largest, against long double; as a share of the value where that is over 1.
template <class Real>
double error_of(const Kit& kit, Function function, double range) {
  std::vector<float> arguments(4096);
  for (std::size_t i = 0; i < arguments.size(); ++i)
    arguments[i] = static_cast<float>(range * (0.01 + 0.99 * unit_random(scramble(i))));
  Buffer<Real> on_device(kit.device(), arguments.size());
  kit.run("evaluate_function", static_cast<int>(arguments.size()), Kit::usual_group,
          Buffer<float>(kit.device(), arguments), on_device);
  const std::vector<Real> values = on_device.download();
  long double largest = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const long double exact = exactly(function, arguments[i]);
    kit.require(std::isfinite(values[i]));
    largest = std::max(largest, std::abs(values[i] - exact) / std::max(std::abs(exact), 1.0L));
  }
  return static_cast<double>(largest);
}

Reading time_function(Device& device, Function function, Arithmetic arithmetic, double range) {
  constexpr int turns = 512;
  constexpr float step = 1.0F / 256;
  const bool is_double = arithmetic == Arithmetic::full_double;
  if (is_double && !device.has_double()) return {};
  const Kit kit = kit_for(device, function, arithmetic);
  const int count = kit.count(21);
  Buffer<float> sums(device, count);
  const double seconds =
      kit.seconds_of([&] { kit.run("sum_function", count, Kit::usual_group, turns, 1.0F, step, sums); });
  long double expected = 0;
  for (int turn = 0; turn < turns; ++turn) expected += exactly(function, 1 + turn * step);
  kit.require(std::abs(sums.download(0, 1).front() / expected - 1) < 1e-3);

  const double error =
      is_double ? error_of<double>(kit, function, range) : error_of<float>(kit, function, range);
  // Nothing is promised of the native functions.
  kit.require(arithmetic == Arithmetic::native || error < (is_double ? 1e-15 : 5e-7));
  return {seconds, 1.0 * count * turns, error};
}

std::string error_text(double error) { return formatted("{:.0e}", error); }

Exercise exercise_for(Function function) {
  const std::string name = short_names.at(static_cast<std::size_t>(function));
  return {.name = name,
          .title = formatted("Time for the same calls of {}", name),
          .cases = {arithmetic_names.begin(), arithmetic_names.end()},
          .chart = Exercise::Chart::ladder,
          .work_unit = "calls",
          .finding_text = [](double error) { return "error " + error_text(error); },
          .rig = [function](Device& device) -> Rig {
            return [function, &device](int /*series*/, int place) {
              return time_function(device, function, static_cast<Arithmetic>(place), 3);
            };
          },
          .model =
              [function](const Readings& readings, int series, int place) {
                const Machine& machine = readings.machine;
                const std::array rates{machine.double_multiply_adds_per_second,
                                       machine.multiply_adds_per_second,
                                       machine.special_functions_per_second};
                return readings.at(series, place).work *
                       instructions_of(function, static_cast<Arithmetic>(place)) / rates.at(place);
              },
          .model_note = "instructions a call, at each unit's ceiling",
          .question = formatted("A GPU has an instruction of its own for {}. How much faster is it than "
                                "the library's, and how many digits does it give up?",
                                name),
          .is_asked = [](int /*series*/, int place) { return place != static_cast<int>(Arithmetic::single); },
          .answer =
              [](const Readings& readings) {
                return formatted(
                    "it is {} as fast, with an error of {} against {}. Double precision takes {} the time of "
                    "single; on a gaming card, with few double units, it takes far longer.",
                    times_text(readings.ratio(0, 1, 0, 2)), error_text(readings.at(0, 2).finding),
                    error_text(readings.at(0, 1).finding), times_text(readings.ratio(0, 0, 0, 1)));
              }};
}

}  // namespace

int instructions_of(Function function, Arithmetic arithmetic) {
  constexpr std::array<std::array<int, 3>, 3> counts{{{20, 26, 1}, {18, 10, 1}, {32, 26, 1}}};
  return counts.at(static_cast<std::size_t>(function)).at(static_cast<std::size_t>(arithmetic));
}

const Exercise& function_exercise(Function function) {
  static const std::array exercises{exercise_for(Function::sine), exercise_for(Function::exponential),
                                    exercise_for(Function::logarithm)};
  return exercises.at(static_cast<std::size_t>(function));
}

const Exercise& range_exercise() {
  static const Exercise exercise{
      .name = "range",
      .title = "Largest error of sin x",
      .across = "x up to",
      .cases = labels_of(angle_ranges),
      .series = {arithmetic_names.begin(), arithmetic_names.end()},
      .chart = Exercise::Chart::curves,
      .axis = Exercise::Axis::finding,
      .work_unit = "calls",
      .finding_text = error_text,
      .rig = [](Device& device) -> Rig {
        return [&device](int series, int place) {
          return time_function(device, Function::sine, static_cast<Arithmetic>(series),
                               angle_ranges.at(place));
        };
      },
      .model =
          [](const Readings& /*readings*/, int series, int place) {
            // The native one first multiplies by 1/2π, and that product is rounded.
            const std::array errors{0x1p-53, 0x1p-24, std::max(0x1p-21, 0x1p-23 * angle_ranges.at(place))};
            return errors.at(series);
          },
      .model_note = "one rounding: of the result, or of the angle",
      .question =
          "The native sine is good to about six digits for small angles. Is it still, for an angle of "
          "10,000?",
      .is_asked = [](int series,
                     int place) { return series == static_cast<int>(Arithmetic::native) && place > 0; },
      .answer =
          [](const Readings& readings) {
            return formatted(
                "its error is {} there, against {} for the library's sine. Most of what the library spends "
                "goes on taking whole turns off the angle exactly.",
                error_text(readings.at(2, 4).finding), error_text(readings.at(1, 4).finding));
          }};
  return exercise;
}

}  // namespace warpglass::lessons
