// Measures the ceilings of a device: how fast it copies, multiplies, reads shared memory and launches.
#include "compute/lessons/timings.h"

#include <algorithm>

#include "compute/device/ceilings.h"
#include "compute/lessons/harness.h"
#include "compute/lessons/lessons.h"

namespace warpglass::lessons {
namespace {

enum Ceiling : std::uint8_t {
  copies,
  multiply_adds,
  double_multiply_adds,
  special_functions,
  shared_passes,
  launches
};

Reading time_doubles(const LessonHarness& harness) {
  constexpr int iterations = 512;
  const int count = harness.scaled_count(21);
  Buffer<float> sums(harness.device(), count);
  const double seconds = harness.seconds_of(
      [&] { harness.run("multiply_doubles", count, default_block_size, iterations, sums); });
  harness.check(sums, count, [](int /*i*/) { return 8.0F; });
  return {seconds, 4.0 * iterations * count};
}

/// A 32-way bank conflict keeps shared memory busy in every cycle.
Reading time_shared_passes(Device& device) {
  const auto banks_exercise = std::ranges::find(shared_memory().exercises, "banks", &Exercise::name);
  return banks_exercise->prepare(device)(0, 32);
}

TimedCase prepare_machine(Device& device) {
  const LessonHarness harness(device, "machine_kernels.h",
                              device.has_double() ? "#define WITH_DOUBLE\n" : "");
  return [harness](int /*series*/, int case_index) -> Reading {
    const auto from_rate = [](double per_second) { return Reading{1 / per_second, 1}; };
    switch (case_index) {
      case copies: return from_rate(measure_bytes_per_second(harness.device()));
      case multiply_adds: return from_rate(measure_operations_per_second(harness.device()) / 2);
      case double_multiply_adds: return harness.device().has_double() ? time_doubles(harness) : Reading{};
      case special_functions: return from_rate(measure_special_functions_per_second(harness.device()));
      case shared_passes: return time_shared_passes(harness.device());
      default: return {harness.wall_seconds_of([&] { harness.run("do_nothing", 1, 1, 0); }), 1};
    }
  };
}

}  // namespace

const Exercise& machine_exercise() {
  static const Exercise exercise{.name = "machine",
                                 .cases = {"bytes copied", "multiply-adds", "double multiply-adds",
                                           "special functions", "shared-memory passes", "launches"},
                                 .work_unit = "of them",
                                 .prepare = prepare_machine};
  return exercise;
}

Machine machine_from(std::span<const Reading> readings, int sm_count) {
  return {readings[copies].rate(),
          readings[multiply_adds].rate(),
          readings[double_multiply_adds].rate(),
          readings[special_functions].rate(),
          readings[shared_passes].rate(),
          readings[launches].seconds,
          sm_count};
}

}  // namespace warpglass::lessons
