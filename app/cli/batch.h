// What the subcommands that run something share.
#pragma once

#include "app/cli/commands.h"
#include "app/engine/run/kernel_meter.h"
#include "app/lecture/lecture.h"
#include "app/scene/scene.h"
#include "compute/base/interruption.h"
#include "compute/io/output_guard.h"

namespace warpglass {

/// From here on SIGINT, SIGTERM and SIGHUP only set a flag, so that no file is left half written.
void defer_interrupts();
bool interrupted();

/// Tells the user something, on standard error.
void note(const std::string& text);

/// Says on standard error what a run took from its files.
void tell_inputs(const Snapshot& snapshot);

/// Protects those inputs, and without --overwrite, all that Warpglass did not write.
OutputGuard guard_for(std::vector<std::filesystem::path> inputs, const Options& options);

/// SCENE with its --set, having printed its notes.
Scene open_scene(const Options& options);

/// SCENE with its --set, if it is a lecture; or else null.
std::shared_ptr<const Lecture> open_lecture(const Options& options);
/// From --step, and counted from 0.
std::size_t first_step(const Lecture& lecture, const Options& options);

/// From --backend, --device and --threads. What is asked for by name is never replaced. `tell` hears why a
/// better back end was passed over.
std::shared_ptr<Device> open_chosen_device(const Options& options, int turn = 0,
                                           const std::function<void(const std::string&)>& tell = note);

/// "1920x1080", or `fallback` if the text is empty.
Size parse_size(const std::string& text, Size fallback);

/// --until or --steps, or else the whole run.
Goal goal_from(const Options& options, const Scene& scene);

struct Outcome {
  Snapshot snapshot;
  KernelMeter meter;
};

/// Throws InputError if the scene, or A in its comparison, leaves numbers undecided that would be written.
void require_settled(const Scene& scene);

/// Both are optional.
struct RunHooks {
  std::function<void(const Snapshot&)> check_start;  ///< It may throw, before the run has cost anything.
  std::function<void(double)> show_progress;
};

/// Runs a scene to its goal, with notes on standard error; and its inputs and progress too, unless the caller
/// shows progress.
Outcome run_scene(Device& device, const Scene& scene, const Goal& goal, std::span<const std::string> fields,
                  const RunHooks& hooks = {});

}  // namespace warpglass
