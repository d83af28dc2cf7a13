#pragma once

#include <any>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "compute/core/parameter.h"
#include "compute/data/snapshot.h"
#include "compute/formula/definitions.h"

namespace warpglass {

using Seconds = std::chrono::duration<double>;

/// Everything that decides what a simulation computes.
struct Setup {
  Values parameters;
  Definitions definitions;
  // A simulation never sees these four: they are for what runs around it.
  Values compare;
  Values pinned;
  Values measure;
  Values inspect;
  bool operator==(const Setup&) const = default;
};

/// Where a call to Simulation::advance is heading. None of it but `end_time` changes the results.
struct Goal {
  double position = unlimited;  ///< Stop after the step that reaches or passes this.
  double end_time = unlimited;  ///< Shorten the last step, to land exactly here.
  std::int64_t steps = std::numeric_limits<std::int64_t>::max();
  Seconds budget{0.05};  ///< About how long one call may take.

  [[nodiscard]] bool reached_by(const Progress& progress) const {
    if (progress.pending) return false;
    return progress.complete || progress.position >= position || progress.position >= end_time ||
           progress.steps >= steps;
  }
};

/// A drag of the mouse over a field, in world coordinates, with what was on show when it began.
struct Drag {
  Values parameters;
  std::shared_ptr<const Snapshot> snapshot;
  const FieldInfo* field = nullptr;
  Point from;
  Point to;
  double reach = 0;       ///< How far off a thing may be, and still be picked up.
  bool is_click = false;  ///< The button was let go where it was pressed, having picked up nothing.
};

/// Something that the user can do to the picture with the mouse.
struct Tool {
  /// A brush dabs for as long as it is held. A pen dabs along its path, leaving no gaps. A drag leaves the
  /// run alone, and edits the scene.
  enum class Gesture : std::uint8_t { click, brush, pen, drag };

  std::string name;
  std::string label;
  std::string help;
  Gesture gesture = Gesture::click;
  /// The parameters that a drag sets. If it sets none where it begins, it moves the view.
  std::function<Values(const Drag&)> edit;
};

/// A format of the simulation's own. `compute` writes each, and the window offers each.
struct Export {
  std::string label;
  std::vector<std::string>
      files;  ///< Their usual names. The user may choose the first; the rest lie beside it.
  std::function<void(const std::filesystem::path&, const Snapshot&)> write;  ///< Throws RunError.
};

struct ToolUse {
  std::string tool;
  Point at;
  double radius = 0;  ///< In world units.
  bool operator==(const ToolUse&) const = default;
};

/// A run's state, to go back to.
struct Checkpoint {
  std::any state;
  std::size_t bytes = 0;
};

/// The numerical solution has failed. The run is of no more use until it is restored.
class BlowUp : public RunError {
 public:
  BlowUp(const std::string& message, Point where, double last_good)
      : RunError(message), place(where), last_good_position(last_good) {}

  Point place;
  double last_good_position;
};

/// One run. All calls come from one thread, and return with the device's work finished.
class Simulation {
 public:
  virtual ~Simulation() = default;

  /// Does one batch of work towards `goal`. Throws BlowUp.
  virtual void advance(const Goal& goal) = 0;
  [[nodiscard]] virtual Progress progress() const = 0;

  /// The present state, with at least the named fields.
  virtual Snapshot snapshot(std::span<const std::string> fields) = 0;

  /// Takes new values of the parameters whose effect is `live`. The others are unchanged.
  virtual void update(const Setup& setup) = 0;
  virtual void use(const ToolUse& /*use*/) {}

  /// After a restore, the run goes on exactly as it did, given the same live parameters. A solver also takes
  /// the checkpoint of another with the same device and size.
  [[nodiscard]] virtual Checkpoint save() const = 0;
  virtual void restore(const Checkpoint& checkpoint) = 0;
};

/// A job for `warpglass bench`.
struct Benchmark {
  struct Case {
    std::string size;
    Setup setup;
    Goal goal;
    /// Whether the finished run has the right answer. A wrong one is not worth timing.
    std::function<bool(const Snapshot& start, const Snapshot& end)> is_right;
    /// With `unit`: how many of those a run does.
    std::function<double(const Snapshot& end)> work;
    /// Optional: a built-in scene. The parameters of `setup` then change that scene's.
    std::string scene;
  };

  std::string name;
  std::function<Case(Processor)> prepare;
  /// The least that one unit of work costs, to compare the rate with the device's ceiling.
  double bytes = 0;
  double special_functions = 0;
  std::string unit;  ///< In place of the simulation's.
  std::vector<Backend> tuned_for{Backend::cuda, Backend::cpu};
  /// Other set-ups to race it against, with their labels. They stand in for the portable kernels.
  std::vector<std::pair<std::string, Values>> variants;
};

struct KernelProfile;

/// What `position` measures, and so how the window paces it.
enum class Timing : std::uint8_t { simulation_time, fraction_of_work };

/// All that the rest of the program knows about a kind of simulation.
struct SimulationType {
  std::string name;
  std::string label;
  Timing timing = Timing::simulation_time;
  /// Optional, for a map: whether it changes with time in this set-up. If so it runs by simulation time, and
  /// leaps to any moment that a goal names, with no steps between.
  std::function<bool(const Setup&)> moves;
  Quantity time;  ///< The axes of the run and of its fields.
  std::string length_unit;
  std::string work_unit;   ///< Plural, as in "cell-steps".
  bool paced = true;       ///< The window slows it to be watched, unless the scene says otherwise.
  bool is_lesson = false;  ///< It is about the GPU itself, and its time is that of its diagrams.
  /// Goes up with each release that gives other results for the same scene, so that no sweep mixes the two.
  int results_version = 1;

  std::span<const Parameter> parameters;
  /// Optional: the variables that these parameters add to the usual ones of formulas.
  std::function<std::vector<std::string>(const Values&)> variables;
  std::vector<FieldInfo> fields;
  std::vector<Quantity> plots;         ///< The tables and diagrams that it may offer for a pane.
  std::vector<std::string> conserved;  ///< Scalars, in the order that snapshots have them.
  std::vector<Tool> tools;
  std::vector<Export> exports;
  std::vector<Benchmark> benchmarks;
  /// Given all its parameters, and a snapshot of the run.
  std::function<KernelProfile(const Values&, const Snapshot&)> kernel_profile;

  /// Data files that the window can open by themselves, by their extensions in lower case; and the text of a
  /// scene for one, which is read with any parameters that were given. That throws InputError.
  std::vector<std::string> file_extensions;
  std::function<std::string(const std::string& path, const Values& given)> scene_for_file;

  /// Optional. Throws InputError if the set-up can be shown, but leaves some of the numbers that `compute`
  /// writes undecided.
  std::function<void(const Setup&)> require_settled;

  /// Throws InputError if the set-up is unusable or too large, before allocating anything.
  std::function<std::unique_ptr<Simulation>(Device&, const Setup&)> create;

  /// Throws InputError, suggesting the nearest name, if there is none.
  [[nodiscard]] const FieldInfo& field(std::string_view field_name) const;
  [[nodiscard]] std::vector<std::string> field_names() const;

  /// Whether a run's position is simulation time.
  [[nodiscard]] bool is_timed(const Setup& setup) const {
    return timing == Timing::simulation_time || leaps(setup);
  }
  [[nodiscard]] bool leaps(const Setup& setup) const { return moves && moves(setup); }

  /// The goal of a whole run: the set-up's `end_time`, or completion.
  [[nodiscard]] Goal whole_run(const Setup& setup) const;
  /// That of a timed run that stops at `end`.
  [[nodiscard]] Goal run_until(double end) const { return {moves ? end : unlimited, end}; }
};

/// Portable kernels, or the ones tuned for the back end. Both give the same answer.
enum class Kernels : std::uint8_t { tuned, portable };
Parameter kernels_parameter();

}  // namespace warpglass
