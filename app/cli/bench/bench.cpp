// `warpglass bench`: checks each benchmark's answer, times it, and compares the rate with the device's
// ceiling and with its rivals.
#include "app/cli/bench/bench.h"

#include <iostream>

#include "app/cli/batch.h"
#include "app/scene/json.h"
#include "app/scene/library.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/core/sharing/work_queue.h"
#include "compute/device/ceilings.h"
#include "compute/device/device_list.h"
#include "compute/simulations/registry.h"

namespace warpglass {
namespace {

struct BenchmarkEntry {
  const SimulationType* type;
  const Benchmark* benchmark;
};

std::vector<BenchmarkEntry> select_benchmarks(const std::vector<std::string>& wanted) {
  std::vector<BenchmarkEntry> entries;
  std::vector<std::string> names{"frame", "trace", "lessons", "machine"};
  for (const SimulationType* type : simulation_types()) {
    for (const Benchmark& benchmark : type->benchmarks) {
      names.push_back(benchmark.name);
      if (wanted.empty() || std::ranges::count(wanted, benchmark.name) > 0)
        entries.push_back({type, &benchmark});
    }
  }
  for (const std::string& name : wanted) {
    if (std::ranges::count(names, name) == 0)
      throw InputError("there is no benchmark " + excerpt(name) + suggestion(name, names));
  }
  return entries;
}

struct Measurement {
  Seconds time;
  double rate;
};

/// Returns the median of five whole runs, after a first that warms up and checks the answer. If the first
/// takes longer than `repeat_limit`, its own time is returned.
Measurement measure(Device& device, const Scene& scene, const Benchmark::Case& job, Seconds repeat_limit) {
  const std::unique_ptr<Simulation> simulation = scene.type->create(device, scene.setup);
  const Snapshot start = simulation->snapshot({});
  const Checkpoint initial_state = simulation->save();
  const auto run = [&] {
    simulation->restore(initial_state);
    KernelMeter meter;
    while (!job.goal.reached_by(simulation->progress())) {
      if (interrupted()) throw Interrupted();
      meter.advance(device, *simulation, job.goal);
    }
    return meter;
  };
  const KernelMeter first = run();
  const Snapshot end = simulation->snapshot({});
  if (!job.is_right(start, end)) throw RunError(scene.name + " gave a wrong answer, so it was not timed");
  // A note may say that another kernel ran than the one that was asked for.
  for (const std::string& text : end.notes) note(formatted("{}: {}", scene.name, text));
  const auto result = [&](const KernelMeter& meter) {
    return Measurement{meter.time(),
                       job.work ? job.work(end) / meter.time().count() : meter.work_per_second()};
  };
  if (first.time() > repeat_limit) return result(first);
  std::vector<KernelMeter> runs(5);
  std::ranges::generate(runs, run);
  std::ranges::sort(runs, {}, &KernelMeter::time);
  return result(runs[runs.size() / 2]);
}

std::string size_label(const std::string& size, const Options& options) {
  return options.assignments.empty() ? size : size + ", " + joined(options.assignments);
}

Json result_json(const std::string& name, const Device& device, const std::string& size, Seconds time,
                 double rate, const std::string& unit) {
  return {{"name", name},
          {"backend", name_of(device.backend())},
          {"device", device.name()},
          {"size", size},
          {"seconds", time.count()},
          {"rate", rate},
          {"unit", unit},
          {"share_of_ceiling", nullptr}};
}

std::string line_of(const Json& result) {
  return formatted("{:<14} {:<22} {:8.4f} s {:>8} {}", result.value("name", ""), result.value("size", ""),
                   result.value("seconds", 0.0), trimmed(si_text(result.value("rate", 0.0))),
                   result.value("unit", ""));
}

/// Times the same job in each rival way. A rival that cannot run is skipped with a note.
Json time_rivals(const DeviceInfo& main_device, const Scene& scene, const Benchmark& benchmark,
                 const Benchmark::Case& job, double main_rate) {
  const BenchVariant defaults;
  const auto set_cpu = [](const BenchVariant& variant) {
    wait_for_partners();
    cpu::set_thread_count(variant.threads);
    cpu::set_vectors(variant.vectors);
  };
  Json results = Json::array();
  std::vector<BenchVariant> rivals = rivals_of(main_device, benchmark.tuned_for);
  if (!benchmark.variants.empty())
    std::erase_if(rivals, [](const BenchVariant& each) { return each.portable; });
  for (const auto& [label, changes] : benchmark.variants)
    rivals.push_back({.label = label, .device = main_device, .changes = changes});
  for (const BenchVariant& rival : rivals) {
    Scene varied = scene;
    for (const auto& [key, value] : rival.changes) varied.set(key, value);
    if (benchmark.variants.empty() && !benchmark.tuned_for.empty() &&
        (rival.portable || rival.device != main_device))
      varied.set("kernels", rival.portable ? "portable" : "tuned");
    set_cpu(rival);
    try {
      const double rate =
          measure(*open_device(rival.device), varied, job,
                  Seconds(rival.device.backend == Backend::cpu || !rival.changes.empty() ? 0.6 : 10))
              .rate;
      results.push_back({{"label", rival.label},
                         {"backend", name_of(rival.device.backend)},
                         {"rate", rate},
                         {"ratio", main_rate / rate}});
    } catch (const DeviceError& error) {
      note(formatted("{} was skipped: {}", rival.label, error.what()));
    } catch (const InputError& error) {
      note(formatted("{} was skipped: {}", rival.label, error.what()));
    }
    set_cpu(defaults);
  }
  return results;
}

std::string lines_of_rivals(const Json& result) {
  std::string lines;
  for (const Json& rival : result["rivals"]) {
    lines += formatted("{:<14} {:<33} {:>8} {}, {:.2f}× the time\n", "", rival.value("label", ""),
                       trimmed(si_text(rival.value("rate", 0.0))), result.value("unit", ""),
                       rival.value("ratio", 0.0));
  }
  return lines;
}

/// Unless `frame` was asked for by name, it is skipped where it cannot run: a compute node may have no
/// OpenGL.
void bench_frames(Device& device, const Options& options, Json& results) {
  const bool named = std::ranges::count(options.benchmarks, "frame") > 0;
  if (!named && !options.benchmarks.empty()) return;
  try {
    const auto [size, frames, time] = time_frames(device, options.assignments);
    const double rate = frames / time.count();
    results.push_back(result_json("frame", device, size_label(size, options), time, rate, "frames/s"));
    if (!options.json) std::cout << line_of(results.back()) << '\n';
  } catch (const RunError& error) {
    if (named) throw;
    note(formatted("frame was skipped: {}", error.what()));
  }
}

/// The result is the slowest kernel's. Like `frame`, it is skipped where it cannot run, unless it was named.
void bench_tracer(const Options& options, Json& results) {
  const bool named = std::ranges::count(options.benchmarks, "trace") > 0;
  if (!named && !options.benchmarks.empty()) return;
  try {
    const std::shared_ptr<Device> host = open_device(Backend::cpu);
    std::vector<Json> each;
    for (const auto& [size, instructions, time] : time_tracer()) {
      each.push_back(
          result_json("trace", *host, size, time, instructions / time.count(), "warp instructions/s"));
      if (!options.json) std::cout << line_of(each.back()) << '\n';
    }
    results.push_back(
        std::ranges::min(each, {}, [](const Json& result) { return result.value("rate", 0.0); }));
  } catch (const RunError& error) {
    if (named) throw;
    note(formatted("trace was skipped: {}", error.what()));
  }
}

}  // namespace

void bench_command(const Options& options) {
  const std::vector<BenchmarkEntry> entries = select_benchmarks(options.benchmarks);
  const std::shared_ptr<Device> device = open_chosen_device(options);
  defer_interrupts();
  const double bytes_per_second = measure_bytes_per_second(*device);
  // A CPU has no special-function unit, and it interprets formulas, so that ceiling would mean nothing.
  const double special_functions_per_second =
      device->processor() == Processor::cpu ? 0 : measure_special_functions_per_second(*device);
  if (!options.json) {
    std::cout << formatted("{}: copies {}B/s{}\n", device->name(), si_text(bytes_per_second),
                           special_functions_per_second > 0
                               ? formatted(", {} special functions/s", si_text(special_functions_per_second))
                               : "");
  }
  if (device->backend() == Backend::opencl && device->processor() == Processor::cpu)
    note("this OpenCL runs on the CPU, so its timings say nothing about OpenCL against CUDA");

  Json results = Json::array();
  for (const auto& [type, benchmark] : entries) {
    const Benchmark::Case job = benchmark->prepare(device->processor());
    Scene scene = job.scene.empty() ? Scene(*type) : built_in_scene(job.scene);
    scene.name = benchmark->name;
    if (job.scene.empty()) scene.setup = job.setup;
    for (const auto& [key, value] : job.setup.parameters) scene.setup.parameters[key] = value;
    apply_assignments(scene, options.assignments);
    Measurement measured{};
    try {
      measured = measure(*device, scene, job, Seconds(10));
    } catch (const InputError& error) {
      throw InputError(scene.explain(error));
    }

    const double rate = measured.rate;
    const bool is_memory_bound = benchmark->bytes > 0;
    double ceiling = is_memory_bound ? bytes_per_second / benchmark->bytes : 0;
    if (benchmark->special_functions > 0)
      ceiling = special_functions_per_second / benchmark->special_functions;
    results.push_back(result_json(benchmark->name, *device, size_label(job.size, options), measured.time,
                                  rate,
                                  (benchmark->unit.empty() ? type->work_unit : benchmark->unit) + "/s"));
    if (ceiling > 0) results.back()["share_of_ceiling"] = rate / ceiling;
    results.back()["rivals"] =
        options.no_rivals ? Json::array() : time_rivals(device->info(), scene, *benchmark, job, rate);
    if (options.json) continue;
    std::cout << line_of(results.back());
    if (ceiling > 0)
      std::cout << formatted(", {:.0f}% of the {} ceiling", 100 * rate / ceiling,
                             is_memory_bound ? "memory" : "special-function");
    std::cout << '\n' << lines_of_rivals(results.back()) << std::flush;
  }
  bench_frames(*device, options, results);
  bench_tracer(options, results);
  if (std::ranges::count(options.benchmarks, "lessons") > 0) bench_lessons(*device, !options.json, results);
  if (std::ranges::count(options.benchmarks, "machine") > 0) bench_machine(*device, !options.json, results);
  if (options.json) std::cout << json_text(results);
}

}  // namespace warpglass
