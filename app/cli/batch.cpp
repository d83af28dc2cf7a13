// A signal only sets a flag here. The run loop polls it between slices of work, and throws Interrupted.
#include "app/cli/batch.h"

#include <atomic>
#include <cmath>
#include <csignal>
#include <iostream>

#include "app/cli/progress_bar.h"
#include "app/engine/run/experiment.h"
#include "app/scene/experiment_settings.h"
#include "app/scene/inputs.h"
#include "app/scene/library.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/device/cpu/loops.h"
#include "compute/device/device_list.h"

namespace warpglass {
namespace {

std::atomic<bool> interrupt_seen = false;

}  // namespace

void defer_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { interrupt_seen = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);  // A second signal ends the program.
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  // Closing the terminal sends SIGHUP. Under nohup that is ignored, and must stay so.
  struct sigaction before{};
  sigaction(SIGHUP, nullptr, &before);
  if (before.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, nullptr);
  // Past a limit on file sizes, a write should fail as it does on a full disk.
  action.sa_handler = SIG_IGN;
  sigaction(SIGXFSZ, &action, nullptr);
}

bool interrupted() { return interrupt_seen; }

void note(const std::string& text) { std::cerr << "warpglass: note: " << printable(text) << '\n'; }

void print_inputs(const Snapshot& snapshot) {
  for (const InputReport& input : snapshot.inputs)
    std::cerr << formatted("warpglass: {}: {}\n", input.key, printable(input.text));
}

OutputGuard guard_for(std::vector<std::filesystem::path> inputs, const Options& options) {
  return {std::move(inputs), options.overwrite ? Replace::any : Replace::own};
}

Scene open_scene(const Options& options) {
  Scene scene = load_scene(options.scene, options.assignments);
  for (const std::string& text : scene.notes) note(text);
  return scene;
}

std::shared_ptr<const Lecture> open_lecture(const Options& options) {
  std::shared_ptr<const Lecture> lecture = find_lecture(options.scene, options.assignments);
  if (options.step && !lecture) throw InputError("--step: only a lecture has steps");
  for (const std::string& text : lecture ? lecture->notes : std::vector<std::string>{}) note(text);
  return lecture;
}

std::size_t first_step(const Lecture& lecture, const Options& options) {
  const int step = options.step.value_or(1);
  if (step < 1 || step > std::ssize(lecture.steps))
    throw InputError(
        formatted("--step: expected a step from 1 to {}, but found {}", lecture.steps.size(), step));
  return step - 1;
}

std::shared_ptr<Device> open_chosen_device(const Options& options, int local_rank,
                                           const std::function<void(const std::string&)>& on_fallback) {
  DeviceChoice choice{.device = joined(options.devices, "+"), .local_rank = local_rank};
  for (const Backend backend : all_backends) {
    if (lower_case(options.backend) == name_of(backend)) choice.backend = backend;
  }
  if (!choice.backend && lower_case(options.backend) != "auto")
    throw InputError("--backend: there is no " + excerpt(options.backend) +
                     "; choose from auto, cuda, opencl, cpu");
  if (options.threads) {
    if (*options.threads < 1 || *options.threads > 1024)
      throw InputError(formatted("--threads: expected 1 to 1024, but found {}", *options.threads));
    cpu::set_thread_count(*options.threads);
  }
  std::vector<std::string> failures;
  std::shared_ptr<Device> device;
  try {
    device = open_device(choice, [&](const DeviceError& error) { failures.emplace_back(error.what()); });
  } catch (const InputError& error) {
    throw InputError(formatted("--device: {}", error.what()));
  }
  if (!failures.empty())
    on_fallback(formatted("{}. Using {} instead", joined(failures, ". "),
                          device->backend() == Backend::cpu
                              ? "the CPU"
                              : formatted("the {}, with {},", device->name(), label_of(device->backend()))));
  return device;
}

Size parse_size(const std::string& text, Size fallback) {
  if (text.empty()) return fallback;
  const std::size_t cross = text.find_first_of("xX");
  const auto side = [&](std::string_view part) {
    const double value = parse_number(part).value_or(0);
    if (cross != std::string::npos && Interval{16, 16384}.contains(value) && value == std::floor(value))
      return static_cast<int>(value);
    throw InputError("--size: expected WIDTHxHEIGHT, each from 16 to 16384, but found " + excerpt(text));
  };
  return {side(text.substr(0, cross)), side(text.substr(cross + 1))};
}

Goal goal_from(const Options& options, const Scene& scene) {
  if (options.until && !Interval{0, 1e30}.contains(*options.until)) {
    throw InputError(formatted("--until: expected a time from 0 to 1e30, but found {}", *options.until));
  }
  if (options.steps && *options.steps < 0)
    throw InputError(formatted("--steps: expected 0 or more, but found {}", *options.steps));
  if (!scene.is_timed()) return {};
  if (options.until) return scene.type->run_until(*options.until);
  return options.steps ? Goal{.steps = *options.steps} : scene.type->whole_run(scene.setup);
}

void check_before_compute(const Scene& scene) {
  if (!scene.type->check_before_compute) return;
  const Interruptible interruptible(interrupted);
  try {
    scene.type->check_before_compute(setup_of_b(scene.setup));
    if (scene.compares()) scene.type->check_before_compute(setup_of_a(scene.setup));
  } catch (const InputError& error) {
    throw InputError(scene.explain(error));
  }
}

BatchResult run_scene(Device& device, const Scene& scene, const Goal& goal,
                      std::span<const std::string> fields, const RunHooks& hooks) {
  const auto& [check_start, show_progress] = hooks;
  defer_interrupts();
  const Interruptible interruptible(interrupted);
  BatchResult outcome;
  try {
    const auto simulation = std::make_unique<Experiment>(device.shared_from_this(), *scene.type, scene.setup);
    simulation->expect({fields.begin(), fields.end()});
    // A snapshot of a large run is slow, so one is taken only if something will read it.
    if (check_start || (!show_progress && input_files(scene).size() > (scene.source ? 1 : 0))) {
      const Snapshot start = simulation->snapshot({});
      if (!show_progress) print_inputs(start);
      if (check_start) check_start(start);
    }
    const double length = scene.is_timed() ? goal.end_time : 1;
    std::optional<ProgressBar> bar;
    if (!show_progress) bar.emplace(scene.name);
    for (Progress now = simulation->progress(); !goal.reached_by(now); now = simulation->progress()) {
      if (interrupted()) throw Interrupted();
      const double fraction =
          std::max(now.position / length, static_cast<double>(now.steps) / static_cast<double>(goal.steps));
      bar ? bar->show(fraction) : show_progress(fraction);
      outcome.meter.advance(device, *simulation, goal);
    }
    outcome.snapshot = simulation->snapshot(fields);
  } catch (const InputError& error) {
    throw InputError(scene.explain(error));
  }
  if (interrupted()) throw Interrupted();
  for (const std::string& text : outcome.snapshot.notes) note(text);
  return outcome;
}

}  // namespace warpglass
