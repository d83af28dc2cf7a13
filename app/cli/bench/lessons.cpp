// `bench lessons`: times every case of every lesson, and prints each beside what the lesson's model predicts.
#include <iostream>

#include "app/cli/batch.h"
#include "app/cli/bench/bench.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/lessons/lessons.h"
#include "compute/lessons/timings.h"

namespace warpglass {

void bench_lessons(Device& device, bool print_table, Json& results) {
  using namespace lessons;
  if (device.backend() == Backend::cpu)
    throw InputError("the lessons' kernels need CUDA or OpenCL. On the CPU, lessons show recorded timings");
  for (const Exercise& exercise : all_exercises()) {
    const std::string name = bench_name(exercise);
    if (!can_measure(exercise, device)) {
      note(name + " was skipped: it needs CUDA");
      continue;
    }
    ExerciseTimer stopwatch(device, exercise);
    try {
      while (!stopwatch.is_finished()) {
        if (interrupted()) throw Interrupted();
        stopwatch.time_next();
      }
    } catch (const DeviceError& error) {
      if (error.kind() != DeviceError::Kind::block_too_large) throw;
      // Every exercise needs the machine's ceilings.
      if (exercise.name == machine_exercise().name)
        throw RunError(formatted("no lesson can be timed, since {}", error.what()));
      note(formatted("{} was skipped: {}", name, error.what()));
      continue;
    }
    const Readings readings = stopwatch.readings();
    for (std::size_t i = 0; i < readings.all.size(); ++i) {
      const Reading& reading = readings.all[i];
      if (std::isnan(reading.seconds)) continue;
      Json& entry = results.emplace_back(Json{{"name", name},
                                              {"backend", name_of(device.backend())},
                                              {"device", device.name()},
                                              {"size", exercise.label_of(i)},
                                              {"seconds", reading.seconds},
                                              {"rate", reading.rate()},
                                              {"unit", exercise.work_unit + "/s"}});
      if (std::isfinite(reading.finding)) entry["finding"] = reading.finding;
      if (!exercise.model && i == 0)
        entry.update({{"multiprocessors", device.sm_count()}, {"architecture", architecture_of(device)}});
      if (!print_table) continue;
      const bool by_finding = exercise.axis == Exercise::Axis::finding;
      const auto text_of = [&](double value) {
        return by_finding ? exercise.finding_text(value) : duration_text(value);
      };
      const double model = exercise.model ? exercise.model(readings, static_cast<int>(i) / readings.cases,
                                                           static_cast<int>(i) % readings.cases)
                                          : NAN;
      std::cout << formatted("{:<20} {:<38} {:>10}{}\n", name, exercise.label_of(i),
                             exercise.model ? text_of(by_finding ? reading.finding : reading.seconds)
                                            : si_text(reading.rate()) + "/s",
                             std::isnan(model) ? "" : ", modelled " + text_of(model))
                << std::flush;
    }
  }
}

}  // namespace warpglass
