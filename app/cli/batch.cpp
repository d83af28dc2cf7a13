#include "app/cli/batch.h"

#include <unistd.h>

#include <atomic>
#include <cmath>
#include <csignal>
#include <format>
#include <iostream>

#include "compute/core/text.h"

namespace warpglass {
namespace {

std::atomic<bool> interrupt_seen = false;

/// One line that rewrites itself on a terminal; in a log, a line now and then.
class ProgressLine {
 public:
  explicit ProgressLine(std::string name) : name_(std::move(name)) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (terminal_) std::cerr << "\r\033[K";
  }

  void show(double share) {
    const Seconds elapsed = std::chrono::steady_clock::now() - start_;
    if (elapsed - shown_ < Seconds(terminal_ ? 0.25 : 10) || !(share > 0)) return;
    shown_ = elapsed;
    std::cerr << std::format("{}{}: {:.0f}%, about {:.0f} s left{}", terminal_ ? "\r\033[K" : "", name_,
                             100 * share, elapsed.count() * (1 - share) / share, terminal_ ? "" : "\n");
  }

 private:
  std::string name_;
  bool terminal_ = isatty(STDERR_FILENO) != 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Seconds shown_{0};
};

}  // namespace

void defer_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { interrupt_seen = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);  // A second one ends the program at once.
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
}

bool interrupted() { return interrupt_seen; }

std::shared_ptr<Device> open_backend(const std::string& name) {
  const std::string word = lower_case(name);
  if (word == "auto") return open_best_device();
  if (word == "cpu") return open_device(Backend::cpu);
  if (word == "cuda") return open_device(Backend::cuda);
  if (word == "opencl")
    throw RunError("this version has no OpenCL back end; use --backend cuda or --backend cpu");
  throw InputError("--backend: there is no " + excerpt(name) + "; choose from auto, cuda, cpu");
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
  if (options.until && !Interval{0, 1e12}.contains(*options.until)) {
    throw InputError(std::format("--until: expected a time from 0 to 1e12, but found {}", *options.until));
  }
  if (options.steps && *options.steps < 0)
    throw InputError(std::format("--steps: expected 0 or more, but found {}", *options.steps));
  if (scene.type->timing != Timing::simulation_time) return {};
  if (options.until) return {.end_time = *options.until};
  return options.steps ? Goal{.steps = *options.steps} : scene.type->whole_run(scene.setup);
}

Outcome run_scene(Device& device, const Scene& scene, const Goal& goal, std::span<const std::string> fields) {
  defer_interrupts();
  Outcome outcome;
  try {
    const std::unique_ptr<Simulation> simulation = scene.type->create(device, scene.setup);
    const double length = scene.type->timing == Timing::simulation_time ? goal.end_time : 1;
    ProgressLine line(scene.name);
    for (Progress now = simulation->progress(); !goal.reached_by(now); now = simulation->progress()) {
      if (interrupted()) throw Interrupted();
      line.show(
          std::max(now.position / length, static_cast<double>(now.steps) / static_cast<double>(goal.steps)));
      outcome.meter.advance(device, *simulation, goal);
    }
    outcome.snapshot = simulation->snapshot(fields);
  } catch (const InputError& error) {
    throw InputError(scene.explain(error));
  }
  if (interrupted()) throw Interrupted();
  for (const std::string& note : outcome.snapshot.notes) std::cerr << "warpglass: note: " << note << '\n';
  return outcome;
}

}  // namespace warpglass
