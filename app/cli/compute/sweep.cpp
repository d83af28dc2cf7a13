// `warpglass sweep`: checks that the results will fit on the disk, computes the runs, and writes the table
// and the contact sheet. Any number of processes may do so in one folder. Each takes the next run that no
// other has, and ends only when all are done, so none relies on the others to exist or to survive.
#include <iostream>
#include <thread>
#include <utility>

#include "app/cli/compute/cluster.h"
#include "app/cli/compute/lease.h"
#include "app/cli/compute/sweep_folder.h"
#include "app/cli/progress_bar.h"
#include "app/engine/run/experiment.h"
#include "app/scene/inputs.h"
#include "app/scene/toml/scene_file.h"
#include "app/ui/composer.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/device/device_list.h"
#include "render/gl/headless_context.h"
#include "render/gl/png.h"

namespace warpglass {
namespace {

/// Estimates the bytes that a run will write, from its initial state. Throws InputError if it cannot start.
double bytes_of_run(Device& device, const Scene& scene) {
  constexpr double bytes_per_csv_number = 20;
  constexpr double summary_bytes = 8000;
  const Snapshot start = scene.type->create(device, setup_of_b(scene.setup))->snapshot(scene.field_names());
  double bytes = summary_bytes;
  for (const Field& field : start.fields)
    bytes += (field.georeference ? 2 : 1) * sizeof(float) *
             static_cast<double>(std::max(field.stacked_size().count(), field.finished_cells));
  for (const Image& image : start.images) bytes += 3 * static_cast<double>(image.size.count());
  constexpr double bytes_per_obj_corner = 15;
  if (!start.meshes.empty())
    bytes += bytes_per_obj_corner * static_cast<double>(start.meshes.front().triangles->size());
  for (const Table& table : start.tables)
    bytes += bytes_per_csv_number * static_cast<double>(table.rows() * table.columns.size());
  return scene.compares() ? 3 * bytes : bytes;
}

/// Estimates the bytes that all the runs will write, by setting up one run of each size. Throws InputError if
/// the scene itself is at fault.
double bytes_of_runs(Device& device, const Scene& scene, const SweepPlan& plan,
                     std::span<const std::size_t> runs, double free_bytes) {
  constexpr int max_tries = 24;
  std::map<std::size_t, double> bytes_by_size;
  double total = 0;
  double latest_bytes = 0;
  int tries = 0;
  for (const std::size_t& run : runs) {
    std::size_t size_index = 0;
    for (std::size_t axis = 0; axis < plan.axes().size(); ++axis) {
      if (plan.axes()[axis].parameter.effect == Effect::reallocate)
        size_index = size_index * plan.axes()[axis].values.size() + plan.index_on(axis, run);
    }
    if (interrupted()) throw Interrupted();
    try {
      if (!bytes_by_size.contains(size_index) && ++tries <= max_tries)
        bytes_by_size[size_index] = bytes_of_run(device, plan.applied(scene, run));
    } catch (const InputError&) {
      continue;  // This run will fail later, and be marked as failed.
    }
    if (bytes_by_size.contains(size_index)) latest_bytes = bytes_by_size.at(size_index);
    total += latest_bytes;
    // There is no need to try more sizes of a sweep that cannot fit.
    if (total > free_bytes) return total + latest_bytes * static_cast<double>(&runs.back() - &run);
  }
  try {
    return total > 0 || runs.size() < plan.runs()
               ? total
               : bytes_of_run(device, scene) * static_cast<double>(runs.size());
  } catch (const InputError& error) {
    throw InputError(scene.explain(error));
  }
}

/// Returns that estimate. Throws RunError if the runs cannot fit on the disk.
double bytes_needed(Device& device, const Scene& scene, const SweepPlan& plan,
                    std::span<const std::size_t> runs, const SweepFolder& folder) {
  std::filesystem::path disk = std::filesystem::absolute(folder.path());
  while (!std::filesystem::exists(disk)) disk = disk.parent_path();
  const auto free = static_cast<double>(std::filesystem::space(disk).available);
  const double bytes = bytes_of_runs(device, scene, plan, runs, free);
  if (bytes <= free) return bytes;
  throw RunError(formatted("this sweep needs about {}B of disk, but {} has {}B free", si_text(bytes),
                           disk.string(), si_text(free)));
}

void print_plan(const SweepPlan& plan, std::size_t missing, double bytes) {
  std::cerr << formatted("warpglass: {} runs{}, which need about {}B of disk\n", plan.runs(),
                         missing < plan.runs()
                             ? formatted("; {} are done, and {} are left", plan.runs() - missing, missing)
                             : "",
                         si_text(bytes));
}

/// Sleeps between looks at the folder, for longer each time, so that waiting processes spare its server.
class Backoff {
 public:
  void sleep() {
    for (int tick = 0; tick < ticks_; ++tick) {
      if (interrupted()) throw Interrupted();
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    ticks_ = std::min(ticks_ + 1 + ticks_ / 4, max_ticks);
  }
  [[nodiscard]] bool is_at_longest() const { return ticks_ == max_ticks; }

 private:
  static constexpr int max_ticks = 100;
  int ticks_ = 1;
};

/// Leaves the run's results or its failure in the folder. Returns false if it fell to another process.
bool compute_run(Device& device, const Scene& base, const SweepPlan& plan, std::size_t run,
                 const SweepFolder& folder, const OutputGuard& guard, const Lease& lease,
                 const std::function<void(double)>& show_progress) {
  std::optional<ResultsFolder> results;
  try {
    results.emplace(folder.path_of(run), guard);
  } catch (const OutputLock::Taken&) {
    return false;
  }
  if (folder.is_done(run)) return false;
  remove_drafts(folder.path_of(run), [](std::string_view /*output*/) { return true; });
  folder.require_same_inputs();
  std::optional<Scene> scene;
  BatchResult outcome;
  const auto fail = [&](const std::string& cause) {
    if (!lease.is_held()) return false;
    folder.require_same_inputs();
    folder.mark_failed(run, cause);
    note(formatted("{} failed: {}", folder.path_of(run).filename().string(), cause));
    return true;
  };
  try {
    scene = plan.applied(base, run);
    check_before_compute(*scene);
    outcome = run_scene(device, *scene, base.type->whole_run(scene->setup), scene->field_names(),
                        {.show_progress = show_progress});
  } catch (const std::runtime_error& error) {
    if (stops_device(error)) throw;  // The run stays undone, so that a restarted sweep tries it again.
    return fail(error.what());
  } catch (const std::bad_alloc&) {
    return fail("out of memory");
  }
  if (!lease.is_held()) return false;
  // A failure from here on, such as a full disk, is not the run's fault. It stops the sweep.
  folder.require_same_inputs();
  results->write(shareable(*scene, OutputLocation::in_results(folder.path(), folder.path_of(run))), device,
                 outcome);
  return true;
}

/// Returns once all of `runs` are done, whether by this process or by others.
void complete_runs(Device& device, const Scene& scene, const SweepPlan& plan, std::vector<std::size_t> runs,
                   const SweepFolder& folder, const OutputGuard& guard, const Rank& rank) {
  const std::size_t total = runs.size();
  std::size_t computed = 0;
  std::optional<ProgressBar> bar;
  if (rank.is_first) bar.emplace(scene.name);
  Leases leases(folder.path());
  Backoff backoff;
  bool has_explained_wait = false;
  // Abandoned runs wait for the second pass. One that kills its process must not keep the rest from being
  // done.
  for (TakeOver take_over = TakeOver::no; !runs.empty(); take_over = TakeOver::yes) {
    const std::size_t computed_before = computed;
    for (std::size_t i = 0; i < runs.size(); ++i) {
      if (interrupted()) throw Interrupted();
      if (folder.is_done(runs[i])) continue;
      const std::string name = folder.path_of(runs[i]).filename();
      const std::unique_ptr<Lease> lease = leases.try_acquire(name, take_over);
      const auto show_progress = [&](double fraction) {
        if (bar)
          bar->show((static_cast<double>(total - runs.size() + i) + fraction) / static_cast<double>(total));
      };
      if (!lease || !compute_run(device, scene, plan, runs[i], folder, guard, *lease, show_progress))
        continue;
      if (!folder.is_done(runs[i]))
        throw RunError(
            formatted("{} was written, but cannot be read back", folder.path_of(runs[i]).string()));
      ++computed;
    }
    std::erase_if(runs, [&](std::size_t run) { return folder.is_done(run); });
    if (runs.empty() || computed > computed_before) continue;
    if (rank.is_first && backoff.is_at_longest() && !std::exchange(has_explained_wait, true))
      note(formatted("waiting for {}, which another process has begun",
                     folder.path_of(runs.front()).string()));
    backoff.sleep();
  }
  leases.remove_all("run-");
  bar.reset();
  if (computed < total)
    std::cerr << formatted("warpglass: this process did {} of {} runs, and others the rest\n", computed,
                           total);
}

/// A lesson's diagrams are in no file, and nor is an output that is only for viewing. They need no timings,
/// so they are made again.
Snapshot made_again(Scene scene) {
  if (scene.get("timings")) scene.set("timings", "recorded");
  if (scene.get("talk_table")) scene.set("talk_table", false);
  const std::shared_ptr<Device> host = open_device(Backend::cpu);
  return run_scene(*host, scene, scene.type->whole_run(scene.setup), scene.shown_fields(),
                   {.show_progress = [](double /*done*/) {}})
      .snapshot;
}

void write_contact_sheet(const SweepFolder& folder, const Scene& scene, const SweepPlan& plan) {
  if (plan.runs() > SweepResults::max_tiles)
    throw RunError(formatted("it can show at most {} runs", SweepResults::max_tiles));
  const HeadlessContext context;
  auto results = std::make_shared<SweepResults>(plan);
  for (; results->done < plan.runs(); ++results->done) {
    if (interrupted()) throw Interrupted();
    std::optional<SavedRun> saved =
        read_results(folder.path_of(results->done), *scene.type, scene.shown_fields());
    if (saved && saved->snapshot.fields.empty() && saved->snapshot.images.empty() &&
        saved->snapshot.meshes.empty()) {
      if (scene.type->timing.is_animation()) {
        saved->snapshot.diagrams = made_again(plan.applied(scene, results->done)).diagrams;
      } else if (scene.type->field(scene.pane_settings(0).field).is_view_only) {
        saved->snapshot = made_again(plan.applied(scene, results->done));
      }
    }
    if (saved) results->add(results->done, saved->snapshot);
    if (!saved) results->tiles[results->done].failure = "failed";
  }
  const AppState app_state{
      .scene = scene, .original = scene, .snapshot = std::make_shared<const Snapshot>(), .sweep = results};
  Canvas canvas(plan.runs() > 36 ? Size{3840, 2160} : Size{2560, 1440}, 1);
  const Bitmap sheet = Composer(DisplayPath::host_copy, Quality::best).still(app_state, canvas, false);
  write_png(folder.path() / "sheet.png", sheet, carried_scene(scene, folder.path() / "sheet.png"));
}

/// Draws the sheet, unless another process has done so since it had the stamp `old_stamp`. The others wait
/// meanwhile, because mpirun kills every process as soon as one of them reports a failed run.
void complete_contact_sheet(const SweepFolder& folder, const Scene& scene, const SweepPlan& plan,
                            const std::string& old_stamp) {
  const auto is_drawn = [&] {
    const std::string stamp = file_stamp(folder.path() / "sheet.png");
    return !stamp.empty() && stamp != old_stamp;
  };
  Leases leases(folder.path());
  for (Backoff backoff; !is_drawn(); backoff.sleep()) {
    if (const std::unique_ptr<Lease> lease = leases.try_acquire("sheet.png", TakeOver::yes)) {
      if (!is_drawn()) write_contact_sheet(folder, scene, plan);
      return;
    }
  }
}

void write_table_and_sheet(const SweepFolder& folder, const Scene& scene, const SweepPlan& plan,
                           const std::string& old_sheet_stamp, const Rank& rank) {
  const std::size_t failed = folder.write_table();
  try {
    complete_contact_sheet(folder, scene, plan, old_sheet_stamp);
  } catch (const RunError& error) {
    if (rank.is_first) note(formatted("sheet.png was skipped: {}", error.what()));
  }
  if (rank.is_first) std::cout << (folder.path() / "results.csv").string() << '\n' << std::flush;
  if (failed > 0)
    throw RunError(formatted("{} of {} runs failed; results.csv says why", failed, plan.runs()));
}

}  // namespace

void sweep_command(const Options& options) {
  Scene scene = open_scene(options);
  if (!options.varied.empty()) scene.varied = options.varied;
  if (scene.varied.empty())
    throw InputError("nothing is varied; give --vary KEY=FROM:TO:COUNT or --vary KEY=A,B,C");
  const SweepPlan plan = [&] {
    try {
      return SweepPlan(scene, scene.varied);
    } catch (const InputError& error) {
      throw InputError(formatted("--vary: {}", error.what()));
    }
  }();
  goal_from(options, scene);
  if (options.until && (scene.is_timed() || scene.type->timing.can_jump())) {
    if (plan.values_of(0).contains("end_time"))
      throw InputError("--until cannot be used while end_time is varied");
    scene.set("end_time", *options.until);
  }
  // Without origins, an error reads the same from any folder and any process.
  scene.origins.clear();
  scene.set("view.sweep", true);
  SweepFolder folder(options.out, scene, plan, guard_for(input_files(scene), options));
  const Rank rank = Rank::of_this_process();
  const std::shared_ptr<Device> device = open_chosen_device(options, rank.local_rank);
  defer_interrupts();

  // bytes_needed reads the inputs, and so checks their size limits, before claim hashes them.
  const Interruptible interruptible(interrupted);
  const std::string old_sheet_stamp = file_stamp(folder.path() / "sheet.png");
  const std::vector<std::size_t> runs = folder.missing_runs();
  const double bytes = bytes_needed(*device, scene, plan, runs, folder);
  folder.claim();
  if (rank.is_first) print_plan(plan, runs.size(), bytes);
  if (folder.is_from_other_release()) {
    note(
        "another release of Warpglass made this sweep, and it is left as it is. To compute it again, choose "
        "another folder");
    if (std::filesystem::exists(folder.path() / "results.csv")) {
      std::cout << (folder.path() / "results.csv").string() << '\n';
      return;
    }
  }
  // A run that was cut short has no summary to say which files are its own.
  const OutputGuard guard(input_files(scene), options.overwrite ? Replace::any : Replace::writable);
  complete_runs(*device, scene, plan, runs, folder, guard, rank);
  write_table_and_sheet(folder, scene, plan, old_sheet_stamp, rank);
}

}  // namespace warpglass
