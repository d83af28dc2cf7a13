// `bench machine`: records what the Machine pages show of the lectures' scenes, and the matrix ladder.
#include <algorithm>
#include <future>
#include <iostream>
#include <mutex>
#include <thread>

#include "app/cli/batch.h"
#include "app/cli/bench/bench.h"
#include "app/engine/run/experiment.h"
#include "app/scene/library.h"
#include "compute/analysis/profiling/recording.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "render/gl/headless_context.h"
#include "render/picture.h"

namespace warpglass {
namespace {

struct MachineJob {
  std::string scene;
  std::string size_key;  ///< The parameter that says how large it is.
  std::string size_unit;
  std::string kernel_key;  ///< Each of its choices is recorded. It is empty if there is only one kernel.
  std::string method_key;  ///< So is each of this one's, with each kernel.
  std::vector<std::string> settings;
  std::vector<std::string> gpu_settings;  ///< For a discrete GPU, where the window's size will not do.
};

std::vector<MachineJob> machine_jobs() {
  return {{"shallow-water/dam-break", "cells", "cells", "kernels", "scheme"},
          {"euler/shock-bubble", "cells", "cells", "kernels", "scheme"},
          // The window's grid would fit in the L2 cache.
          {"heat/hot-plate", "cells", "cells", "", "", {"end_time=1e-4"}, {"cells=[6400, 4000]"}},
          {"nbody/plummer", "count", "bodies", "kernel", "", {"end_time=0.1"}},
          {"microlensing/star-field", "pixels", "pixels a side", "kernels", "", {"method=direct"}},
          {"correlation/brute-force", "galaxies", "galaxies", "kernels", "method", {}, {"galaxies=120000"}},
          {"matrix/ladder", "size", "entries", "kernel", "", {"method=whole"}}};
}

std::string size_text(const Value& size) {
  std::vector<std::string> sides;
  for (const Value& side : size.is_list() ? size.list() : Value::List{size}) sides.push_back(side.literal());
  return joined(sides, " × ");
}

void run_to(Simulation& run, const Goal& goal) {
  while (!goal.reached_by(run.progress())) {
    if (interrupted()) throw Interrupted();
    run.advance(goal);
  }
}

/// Runs flat out on another thread and draws sixty pictures a second on this one, as the window does. Gives
/// the frame of median length.
std::vector<Activity> time_one_frame(Experiment& run, const Scene& scene, bool interop) {
  using Clock = std::chrono::steady_clock;
  constexpr int frame_count = 40;
  const std::vector<std::string> fields = scene.shown_fields();
  DisplayCache textures(DisplayPath::interop);
  textures.choose(interop, true);
  Picture picture(Quality::lively);
  std::mutex mutex;
  std::shared_ptr<const Snapshot> newest;
  const auto stop_at = Clock::now() + std::chrono::milliseconds(17 * frame_count);
  std::future<void> solver = std::async(std::launch::async, [&] {
    while (Clock::now() < stop_at) {
      run.advance({.budget = Seconds(0.006)});
      if (const std::scoped_lock lock(mutex); newest) continue;
      auto made = std::make_shared<const Snapshot>(run.snapshot(fields));
      const std::scoped_lock lock(mutex);
      newest = std::move(made);
    }
  });
  std::deque<Activity> window;
  std::vector<std::vector<Activity>> frames;
  for (auto start = Clock::now(); start < stop_at; start = Clock::now()) {
    std::shared_ptr<const Snapshot> snapshot;
    if (const std::scoped_lock lock(mutex); newest) snapshot = std::exchange(newest, nullptr);
    const OutputInfo& shown = scene.type->field(scene.pane_settings(0).field);
    if (const std::optional<Drawable> drawable = snapshot ? Drawable::find(*snapshot, shown) : std::nullopt) {
      // This snapshot knows all that the solver did while the last was being drawn.
      if (std::vector<Activity> last = latest_frame(snapshot->inspection->activities, window); !last.empty())
        frames.push_back(std::move(last));
      const PictureStyle style{
          .mode = ViewMode::flat,
          .colours = scene.colour_settings(shown.quantity.name).scale_for(std::array{*drawable})};
      picture.draw({textures, *drawable, style,
                    Projection({}, {drawable->shape(), 0.1, CameraKind::overhead, false}, {1280, 720})},
                   snapshot);
      gl::finish();
      Clock::time_point from = start;
      for (const DisplayCache::Copy& copy : textures.take_copies()) {
        window.push_back({Activity::Kind::drawing, std::exchange(from, copy.end), copy.start});
        window.push_back({Activity::Kind::copy, copy.start, copy.end});
      }
      window.push_back({Activity::Kind::drawing, from, Clock::now()});
      textures.end_frame();
    }
    std::this_thread::sleep_until(start + std::chrono::microseconds(16'667));
  }
  solver.get();
  if (frames.empty() || (textures.path() == DisplayPath::interop) != interop) return {};
  std::ranges::sort(frames, {}, [](const std::vector<Activity>& frame) {
    return std::ranges::max(frame, {}, &Activity::end).end -
           std::ranges::min(frame, {}, &Activity::start).start;
  });
  return frames[frames.size() / 2];
}

/// A compute node may have no OpenGL, and then there are no frames to time.
void add_frames(Recording& recording, Experiment& run, Scene scene) {
  std::optional<HeadlessContext> context;
  try {
    context.emplace();
  } catch (const RunError& error) {
    return note(formatted("the timeline of {} was skipped: {}", scene.name, error.what()));
  }
  scene.set("inspect.panel", "timeline");
  run.update(scene.setup);
  const Checkpoint start = run.save();
  recording.frame_by_interop = time_one_frame(run, scene, true);
  run.restore(start);
  recording.frame_through_host = time_one_frame(run, scene, false);
}

/// To keep the file small, only a recording that is `whole` has a schedule and a timeline.
Recording record_profile(Device& device, const MachineJob& job, Scene scene, bool is_whole) {
  const SimulationType& type = *scene.type;
  Experiment run(device.shared_from_this(), type, scene.setup);
  // A solver is profiled once its flow has developed.
  if (type.timing.is_always_timed()) run_to(run, type.run_until(0.4 * type.whole_run(scene.setup).end_time));
  const auto inspect = [&](const char* page) {
    scene.set("inspect.panel", page);
    run.update(scene.setup);
    const std::shared_ptr<const Inspection> found = run.snapshot(scene.shown_fields()).inspection;
    if (!found->error.empty()) throw RunError(scene.name + ": " + found->error);
    return *found;
  };
  const auto value_of = [&](const std::string& key) { return scene.get(key).value_or(Value()); };
  Recording recording{
      .device = device.name(),
      .job = formatted("{}, {} {}", job.scene, size_text(value_of(job.size_key)), job.size_unit),
      .simulation = type.name};
  inspect("kernel");
  recording.found = inspect("roofline");
  for (const char* key : {"kernel", "kernels", "scheme", "method", "precision"}) {
    if (const Value value = value_of(key); value.is_text()) recording.choices[key] = value.text();
  }
  constexpr std::ptrdiff_t max_blocks = 1200;
  StepProfile profile = *recording.found.step_profile;
  if (!is_whole || std::ranges::count_if(profile.launch.blocks,
                                         [](BlockRun each) { return each.sm < shown_sm_count; }) > max_blocks)
    profile.launch.blocks.clear();
  recording.found.step_profile = std::make_shared<const StepProfile>(std::move(profile));
  if (is_whole && recording.found.kernel_profile.front != Front::none) add_frames(recording, run, scene);
  return recording;
}

/// The scene with each method and kernel, and then with its plainest kernel in each shape of block. Each
/// comes with whether to record it whole.
std::vector<std::pair<Scene, bool>> variants_of(const Scene& scene, const MachineJob& job) {
  const auto each_choice = [&](const Scene& from, const std::string& key) {
    std::vector<Scene> scenes;
    if (key.empty()) return std::vector{from};
    for (const std::string& choice : from.declaration(key).choices)
      scenes.emplace_back(from).set(key, choice);
    return scenes;
  };
  std::vector<std::pair<Scene, bool>> variants;
  for (const Scene& method : each_choice(scene, job.method_key)) {
    for (const Scene& kernel : each_choice(method, job.kernel_key))
      variants.emplace_back(kernel, method.get(job.method_key) == scene.get(job.method_key));
  }
  if (job.size_key != "cells" || job.kernel_key.empty()) return variants;
  Scene plain = scene;
  plain.set(job.kernel_key, "portable");
  for (const Scene& shaped : each_choice(plain, "inspect.block")) {
    if (shaped.get("inspect.block") != Value("auto")) variants.emplace_back(shaped, false);
  }
  return variants;
}

void record_ladder(Device& device, bool print_table, Json& results) {
  const Scene scene = built_in_scene("matrix/ladder").sized_for_window(device.processor());
  const std::unique_ptr<Simulation> run = scene.type->create(device, scene.setup);
  run_to(*run, {});
  const Snapshot snapshot = run->snapshot({});
  const Table& ladder = *snapshot.table("ladder");
  const Value size = scene.get("size").value_or(Value());
  double operations = 2;
  for (const Value& side : size.list()) operations *= side.number();
  for (std::size_t rung = 0; rung < ladder.rows(); ++rung) {
    const double rate = 1e9 * ladder.column("rate")[rung];
    const double error = 1e-6 * ladder.column("error")[rung];
    results.push_back({{"name", recorded_ladder_name},
                       {"backend", name_of(device.backend())},
                       {"device", device.name()},
                       {"size", size_text(size)},
                       {"seconds", operations / rate},
                       {"rate", rate},
                       {"unit", "FLOP/s"},
                       {"kernel", ladder.row_names[rung]},
                       {"error", error}});
    if (print_table)
      std::cout << formatted("{:<22} {:<40} {}FLOP/s, error {:.1e}\n", recorded_ladder_name,
                             ladder.row_names[rung], si_text(rate), error);
  }
}

}  // namespace

void bench_machine(Device& device, bool print_table, Json& results) {
  for (const MachineJob& job : machine_jobs()) {
    Scene scene = built_in_scene(job.scene).sized_for_window(device.processor());
    apply_assignments(scene, job.settings);
    if (device.processor() == Processor::discrete_gpu) apply_assignments(scene, job.gpu_settings);
    for (const auto& [variant, is_whole] : variants_of(scene, job)) {
      try {
        const Recording recording = record_profile(device, job, variant, is_whole);
        Json& entry = results.emplace_back(Json::parse(recording.json()));
        entry.update({{"backend", name_of(device.backend())}, {"unit", scene.type->work_unit + "/s"}});
        if (!print_table) continue;
        const std::string method = job.method_key.empty() ? "" : recording.choices.at(job.method_key) + ", ";
        std::cout << formatted("{:<22} {:<40} {}{}\n", entry.value("name", ""),
                               method + recording.found.variant, si_text(entry.value("rate", 0.0)),
                               entry.value("unit", ""))
                  << std::flush;
      } catch (const InputError& error) {
        note(formatted("a kernel of {} was skipped: {}", job.scene, error.what()));
      } catch (const BlowUp& error) {
        note(formatted("a scheme of {} was skipped: {}", job.scene, error.what()));
      }
    }
  }
  record_ladder(device, print_table, results);
}

}  // namespace warpglass
