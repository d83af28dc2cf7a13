// What the subcommands share: signals, notes, opening the scene and the device, and running a scene to its
// end.
#pragma once

#include "app/cli/commands.h"
#include "app/engine/run/kernel_meter.h"
#include "app/lecture/lecture.h"
#include "app/scene/scene.h"
#include "compute/base/interruption.h"
#include "compute/io/output_guard.h"

namespace warpglass {

/// After this call SIGINT, SIGTERM and SIGHUP only set a flag, so that no file is left half written.
void defer_interrupts();
/// Whether one of those signals has arrived.
bool interrupted();

/// Prints a note to standard error.
void note(const std::string& text);

/// Prints to standard error what a run read from its input files.
void print_inputs(const Snapshot& snapshot);

/// A guard that protects `inputs`. Without --overwrite, it also protects every file that Warpglass did not
/// write.
OutputGuard guard_for(std::vector<std::filesystem::path> inputs, const Options& options);

/// Loads SCENE, applies --set, and prints the scene's notes.
Scene open_scene(const Options& options);

/// Loads SCENE as a lecture and applies --set. Returns null if SCENE is not a lecture.
std::shared_ptr<const Lecture> open_lecture(const Options& options);
/// The index of the step that --step names, counted from 0.
std::size_t first_step(const Lecture& lecture, const Options& options);

/// Opens the device that --backend, --device and --threads choose. One that is asked for by name is never
/// replaced by another. Processes on one node are spread over its GPUs by `local_rank`. `on_fallback` is told
/// why a better back end was passed over.
std::shared_ptr<Device> open_chosen_device(const Options& options, int local_rank = 0,
                                           const std::function<void(const std::string&)>& on_fallback = note);

/// Parses a size such as "1920x1080". Returns `fallback` if the text is empty.
Size parse_size(const std::string& text, Size fallback);

/// Where the run stops: at --until, after --steps, or else at the scene's own end.
Goal goal_from(const Options& options, const Scene& scene);

struct BatchResult {
  Snapshot snapshot;
  KernelMeter meter;
};

/// Throws InputError if the scene, or side A of its comparison, can be shown but leaves undecided some of the
/// numbers that would be written.
void check_before_compute(const Scene& scene);

/// Optional callbacks for run_scene.
struct RunHooks {
  /// Sees the initial state. It may throw, to stop the run before it has cost anything.
  std::function<void(const Snapshot&)> check_start;
  /// Receives the fraction done, in place of the progress bar.
  std::function<void(double)> show_progress;
};

/// Runs a scene to its goal, and prints its notes to standard error. Unless the caller shows progress itself,
/// this also prints what the run read and a progress bar.
BatchResult run_scene(Device& device, const Scene& scene, const Goal& goal,
                      std::span<const std::string> fields, const RunHooks& hooks = {});

}  // namespace warpglass
