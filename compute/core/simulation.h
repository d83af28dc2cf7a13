// The interface between a simulation and the rest of the program: Simulation is one run, and SimulationType
// describes its kind.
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
#include "compute/core/timing.h"
#include "compute/data/snapshot.h"
#include "compute/data/viewpoint.h"
#include "compute/formula/definitions.h"

namespace warpglass {

using Seconds = std::chrono::duration<double>;

/// Everything that decides what a simulation computes.
struct Setup {
  Values parameters;
  Definitions definitions;
  // A simulation ignores these four. They set up its comparison, its measurements and its profiling.
  Values compare;
  Values pinned;  ///< The values that run A of a comparison keeps, where they differ from B's.
  Values measure;
  Values inspect;
  /// Goes up when a file of a Listing changes on disk, so that the run reads it again. It is never saved.
  int reloads = 0;
  /// The scene's camera, if the simulation `uses_viewpoint`. A change of it is live.
  Viewpoint viewpoint;
  bool operator==(const Setup&) const = default;
};

/// Where a call to Simulation::advance is heading. Only `end_time` can change the results.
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

/// A line of sight. Its direction has length 1.
struct SightLine {
  Point3 origin;
  Point3 direction;
};

/// A drag of the mouse over a field, in world coordinates, with the parameters and snapshot from when it
/// began.
struct Drag {
  Values parameters;
  std::shared_ptr<const Snapshot> snapshot;
  const OutputInfo* field = nullptr;
  Point from;
  Point to;
  double reach = 0;         ///< How far from the cursor a thing may be and still be picked up.
  bool is_click = false;    ///< The button was released where it was pressed, and nothing was picked up.
  std::vector<Point> path;  ///< Every position of the cursor so far, from `from` to `to`.
  double radius = 0;        ///< The radius that a brush has at this zoom.
  // These are set only over a Mesh, where a drag may also begin and go on beside the mesh. `reach` and
  // `radius` are then lengths at the camera's target.
  SightLine from_sight;
  SightLine to_sight;
  std::vector<Point3> path_on_mesh;  ///< Each point of the mesh that the cursor has been over so far.
};

/// Something that the user can do to the picture with the mouse.
struct Tool {
  /// A click acts once. A brush acts again and again while it is held, and a pen all along its path. A drag
  /// leaves the run alone, and edits the scene.
  enum class Gesture : std::uint8_t { click, brush, pen, drag };

  std::string name;
  std::string label;
  std::string help;
  Gesture gesture = Gesture::click;
  /// Returns the parameters that a drag sets. If there are none where the drag begins, it moves the view.
  std::function<Values(const Drag&)> edit;
  /// Optional: whether the tool is of any use, given all the parameters.
  std::function<bool(const Values&)> applies;
};

/// A file format of the simulation's own. `compute` writes each, and the window offers each.
struct Export {
  std::string label;
  /// The default names of the files. The user may choose the first, and the rest are written beside it.
  std::vector<std::string> files;
  /// Throws RunError; or InputError, before it writes anything, if the format cannot hold this result.
  std::function<void(const std::filesystem::path&, const Snapshot&)> write;
};

/// One action of a click, brush or pen, in world coordinates.
struct ToolUse {
  std::string tool;
  Point at;
  double radius = 0;  ///< In world units.
  Point velocity;     ///< How fast a pen was moving, in world units for each second of real time.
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
      : RunError(message), position(where), last_good_time(last_good) {}

  Point position;  ///< Where in the world it failed.
  double last_good_time;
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
    /// If the benchmark has a `unit` of its own, this counts how many of those a run has done.
    std::function<double(const Snapshot& end)> work;
    /// Optional: a built-in scene. The parameters of `setup` then change that scene's.
    std::string scene;
  };

  std::string name;
  std::function<Case(Processor)> prepare;
  /// The least that one unit of work costs, to compare the rate with the device's ceiling.
  double bytes = 0;
  double special_functions = 0;
  std::string unit;  ///< If set, it replaces the simulation's `work_unit`.
  std::vector<Backend> tuned_for{Backend::cuda, Backend::cpu};
  /// Other set-ups to race it against, with their labels. They stand in for the portable kernels.
  std::vector<std::pair<std::string, Values>> variants;
};

struct KernelProfile;

/// All that the rest of the program knows about a kind of simulation.
struct SimulationType {
  std::string name;
  std::string label;
  /// The scene picker's group, if it shares one with other simulations. By default it has a group of its own.
  Quantity category;
  Timing timing;
  Quantity time;  ///< The name, label and unit of its time.
  std::string length_unit;
  std::string work_unit;  ///< Plural, as in "cell-steps".
  /// Whether its panes take tools, probes and the other measurements. One that shows diagrams has no use for
  /// them.
  bool is_measurable = true;
  /// It measures its own kernels' speed. So the profiler shows only their source, and nothing else may use
  /// the device meanwhile.
  bool times_own_kernels = false;
  /// It runs a scene's own code, and shows the text of its files. So a scene from someone else may name only
  /// files in its own folder.
  bool confines_files = false;
  /// What it computes depends on the camera, which it finds in Setup::viewpoint.
  bool uses_viewpoint = false;
  /// Goes up with each release that gives other results for the same scene, so that no sweep mixes the two.
  int results_version = 1;

  std::span<const Parameter> parameters;
  /// Optional: the variables that these parameters add to the usual ones of formulas.
  std::function<std::vector<std::string>(const Values&)> variables;
  std::vector<OutputInfo> fields;      ///< What `view.field` can name: its Fields, Images, Points and Meshes.
  std::vector<Quantity> plots;         ///< The tables and diagrams that it may offer for a pane.
  std::vector<std::string> conserved;  ///< The scalars that should stay constant, in the snapshot's order.
  /// Optional: the names of a set-up's fields, where the scene chooses them, with the main one first.
  /// `fields` then holds one entry, which stands for whichever of them a pane is to show.
  std::function<std::vector<std::string>(const Setup&)> own_fields;
  /// Optional: whether a run can take new constants and formulas through `update`, with no restart.
  std::function<bool(const Setup& from, const Setup& to)> takes_definitions;
  std::vector<Tool> tools;
  std::vector<Export> exports;
  std::vector<Benchmark> benchmarks;
  /// Describes its kernels to the profiler, given all its parameters and a snapshot of the run.
  std::function<KernelProfile(const Values&, const Snapshot&)> kernel_profile;

  /// The extensions, in lower case, of data files that the window can open with no scene.
  std::vector<std::string> file_extensions;
  /// Optional: whether such a file is meant for it. If so, it comes before a simulation that opens all files
  /// with that extension.
  std::function<bool(const std::filesystem::path&)> recognises_file;
  /// Optional: the parameters to set when a file is dropped on one of its scenes, given all the present ones.
  /// If there are none, the file is opened as a scene of its own.
  std::function<Values(const Values&, const std::filesystem::path&)> take_dropped_file;
  /// Writes a scene for such a file, reading it with any parameters that were given. Throws InputError.
  std::function<std::string(const std::string& path, const Values& given)> scene_for_file;

  /// Optional: writes a scene in which the user can edit the kernel that a run is showing.
  std::function<std::string(const Values&, const Snapshot&)> scene_for_kernel;

  /// Optional: checks a file that a parameter names, before a lecture starts. Throws InputError.
  std::function<void(const std::string& path)> check_file;

  /// Optional: the files that are read along with this one, if it is of a kind that includes others.
  std::function<std::vector<std::filesystem::path>(const std::filesystem::path&)> included_files;
  /// Optional. Throws InputError if the set-up is enough for a picture, but not for every number that
  /// `compute` writes. Microlensing with a distance missing is an example.
  std::function<void(const Setup&)> check_before_compute;

  /// Throws InputError if the set-up is unusable or too large, before allocating anything.
  std::function<std::unique_ptr<Simulation>(Device&, const Setup&)> create;

  /// Throws InputError, suggesting the nearest name, if there is none.
  [[nodiscard]] const OutputInfo& field(std::string_view field_name) const;
  [[nodiscard]] std::vector<std::string> field_names(const Setup& setup = {}) const;

  /// The goal of a whole run: the set-up's `end_time`, or completion.
  [[nodiscard]] Goal whole_run(const Setup& setup) const;
  /// The goal of a timed run that stops at `end`.
  [[nodiscard]] Goal run_until(double end) const { return {timing.can_jump() ? end : unlimited, end}; }
};

/// The choice between portable kernels and those tuned for the back end. Both give the same answer.
enum class Kernels : std::uint8_t { tuned, portable };
Parameter kernels_parameter();

}  // namespace warpglass
