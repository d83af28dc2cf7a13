#include "compute/lessons/machine.h"

#include "compute/device/ceilings.h"
#include "compute/lessons/kit.h"
#include "compute/lessons/shared_memory/exercises.h"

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

Reading time_doubles(const Kit& kit) {
  constexpr int turns = 512;
  const int count = kit.count(21);
  Buffer<float> sums(kit.device(), count);
  const double seconds =
      kit.seconds_of([&] { kit.run("multiply_doubles", count, Kit::usual_group, turns, sums); });
  kit.check(sums, count, [](int /*i*/) { return 8.0F; });
  return {seconds, 4.0 * turns * count};
}

Rig rig(Device& device) {
  const Kit kit(device, "machine_kernels.h", device.has_double() ? "#define WITH_DOUBLE\n" : "");
  return [kit](int /*series*/, int place) -> Reading {
    const auto from_rate = [](double per_second) { return Reading{1 / per_second, 1}; };
    switch (place) {
      case copies: return from_rate(measure_bytes_per_second(kit.device()));
      case multiply_adds: return from_rate(measure_operations_per_second(kit.device()) / 2);
      case double_multiply_adds: return kit.device().has_double() ? time_doubles(kit) : Reading{};
      case special_functions: return from_rate(measure_special_functions_per_second(kit.device()));
      case shared_passes: return banks_exercise().rig(kit.device())(0, 32);
      default: return {kit.wall_seconds_of([&] { kit.run("do_nothing", 1, 1, 0); }), 1};
    }
  };
}

}  // namespace

const Exercise& machine_exercise() {
  static const Exercise exercise{.name = "machine",
                                 .cases = {"bytes copied", "multiply-adds", "double multiply-adds",
                                           "special functions", "shared-memory passes", "launches"},
                                 .work_unit = "of them",
                                 .rig = rig};
  return exercise;
}

Machine machine_from(std::span<const Reading> readings, int multiprocessors) {
  return {readings[copies].rate(),
          readings[multiply_adds].rate(),
          readings[double_multiply_adds].rate(),
          readings[special_functions].rate(),
          readings[shared_passes].rate(),
          readings[launches].seconds,
          multiprocessors};
}

}  // namespace warpglass::lessons
