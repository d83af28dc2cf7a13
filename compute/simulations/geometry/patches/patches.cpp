// The patches simulation, its benchmark, and the type that registers them.
#include "compute/simulations/geometry/patches/patches.h"

#include <algorithm>
#include <cmath>

#include "compute/base/format.h"
#include "compute/core/kernel_profile.h"
#include "compute/simulations/geometry/patches/diagrams.h"
#include "compute/simulations/geometry/patches/picture.h"

namespace warpglass::patches {
namespace {

/// The whole search takes milliseconds, so every snapshot has its verdict and curves, and they follow a drag.
/// The run's steps only move the picture through the levels. With the talk's table, they are its timings.
class Patches final : public Simulation {
 public:
  Patches(Device& device, PatchSettings settings, const Definitions& definitions)
      : device_(&device),
        settings_(std::move(settings)),
        problem_(std::make_shared<const Problem>(settings_, definitions)),
        search_(device, settings_.max_pairs) {
    start_timer({});
  }

  void advance(const Goal& goal) override {
    if (goal.reached_by(progress())) return;
    if (timer_) return timer_->advance(goal.budget);
    // The first step always searches, even if a snapshot already has, so that the run's rate is measured.
    if (level_ == 0) answer_.reset();
    if (!answer_) work_ += answer()->refinement.tested();
    while (!goal.reached_by(progress())) ++level_;
    device_->finish();
  }

  [[nodiscard]] Progress progress() const override {
    const int done = timer_ ? timer_->times().jobs_done : level_;
    const int count = timer_ ? TalkTimes::job_count : settings_.levels;
    // Half a step is enough to ask for the next one, and cannot round up to two.
    return {.position = 1.0 * done / count,
            .steps = done,
            .work = timer_ ? timer_->times().tests : work_,
            .complete = done == count,
            .step_fraction = 0.5 / count};
  }

  void update(const Setup& setup) override {
    PatchSettings settings = patch_parameters().read(setup.parameters);
    auto problem = std::make_shared<const Problem>(settings, setup.definitions);
    const bool has_moved = problem->patches != problem_->patches;
    settings_ = std::move(settings);
    problem_ = std::move(problem);
    if (!has_moved) return;
    was_edited_ = true;
    answer_.reset();
    start_timer({});
  }

  Snapshot snapshot(std::span<const std::string> /*fields*/) override {
    const std::shared_ptr<const Answer> found = answer();
    const int level = std::min(wanted_level(), found->refinement.last_level());
    std::vector<unsigned> cells = search_.cells(found->refinement, level);
    Snapshot snapshot{.progress = progress(),
                      .meshes = {surface_mesh(*device_, *problem_, simulation_type().field("surface"))},
                      .tables = {found->curves_table(), found->pairs_table()},
                      .scalars = found->scalars(),
                      .inputs = problem_->inputs,
                      .details = problem_};
    draw_cells(snapshot.shapes, *device_, *problem_, settings_, level, cells);
    if (settings_.show_nets) draw_nets(snapshot.shapes, *problem_);
    draw_curves(snapshot.shapes, *found);
    snapshot.meshes.front().legend.caption =
        formatted("Verdict: {}. Pairs left at level {}: {}", name_of(found->verdict()), level,
                  with_commas(found->refinement.levels[level].pairs));
    snapshot.diagrams = {levels_diagram(found, level, settings_.shown_level > 0),
                         domains_diagram(found, level, std::move(cells))};
    // A note's banner would move the picture under a drag, so after an edit only the caption and diagram
    // warn.
    if (const std::string doubt = found->doubt(); !doubt.empty()) {
      snapshot.meshes.front().legend.caption += ". The curves may be incomplete";
      if (!was_edited_) snapshot.notes.push_back(doubt);
    }
    if (timer_) {
      snapshot.tables.push_back(talk_table(timer_->times()));
      snapshot.diagrams.push_back(talk_diagram(timer_->times(), device_->info()));
      if (const std::string note = missing_gpu_note(device_->info()); !note.empty())
        snapshot.notes.push_back(note);
    } else {
      snapshot.absent[talk_plot.name] = "Switch on talk_table to time it.";
      snapshot.progress_text = formatted("level {} of {}", level_, settings_.levels);
    }
    device_->finish();
    return snapshot;
  }

  [[nodiscard]] Checkpoint save() const override {
    return {State{level_, work_, timer_ ? timer_->times() : TalkTimes{}}, sizeof(State)};
  }
  void restore(const Checkpoint& checkpoint) override {
    const auto& state = std::any_cast<const State&>(checkpoint.state);
    level_ = state.level;
    work_ = state.work;
    answer_.reset();
    start_timer(state.times);
  }

 private:
  struct State {
    int level = 0;
    double work = 0;
    TalkTimes times;
  };

  /// The search is run only when its result is needed, since a timeline makes many edits for each frame.
  const std::shared_ptr<const Answer>& answer() {
    if (!answer_) answer_ = std::make_shared<const Answer>(search_, problem_, settings_.levels);
    return answer_;
  }

  [[nodiscard]] int wanted_level() const {
    if (settings_.shown_level > 0) return settings_.shown_level;
    if (!timer_) return level_;
    const TalkTimes& times = timer_->times();
    return times.rows[std::min(times.jobs_done, TalkTimes::job_count - 1) / TalkTimes::jobs_per_row].level;
  }

  void start_timer(const TalkTimes& times) {
    if (settings_.talk_table) timer_.emplace(*device_, problem_->scaled.front(), settings_.max_pairs, times);
  }

  Device* device_;
  PatchSettings settings_;
  std::shared_ptr<const Problem> problem_;
  PairSearch search_;
  std::shared_ptr<const Answer> answer_;  ///< Null if the patches have changed since the last search.
  std::optional<TalkTimer> timer_;
  bool was_edited_ = false;
  int level_ = 0;
  double work_ = 0;
};

std::unique_ptr<Simulation> create_patches(Device& device, const Setup& setup) {
  PatchSettings settings = patch_parameters().read(setup.parameters);
  with_error_key("max_pairs", [&] {
    device.require_memory(PairSearch::max_bytes(settings.levels, settings.max_pairs),
                          100.0 * settings.max_pairs);
  });
  return std::make_unique<Patches>(device, std::move(settings), setup.definitions);
}

/// The curled sheet has one curve, from edge to edge, and each row must be a point of both its sheets.
bool has_curled_sheets_curve(const Snapshot& /*start*/, const Snapshot& end) {
  const Table& curves = *end.table("curves");
  if (*end.scalar("verdict") != "intersects" || end.scalar("curve_count")->number() != 1) return false;
  const BezierPatch sheet = curled_sheet();
  const std::vector<double>& u1 = curves.column("u1");
  const std::vector<double>& v1 = curves.column("v1");
  const std::vector<double>& u2 = curves.column("u2");
  const std::vector<double>& v2 = curves.column("v2");
  for (std::size_t i = 0; i < curves.rows(); ++i) {
    if (u1[i] - u2[i] < 0.1 || length(sheet.at(u1[i], v1[i]).point - sheet.at(u2[i], v2[i]).point) > 1e-6)
      return false;
  }
  return std::min({v1.front(), v2.front(), v1.back(), v2.back()}) == 0 &&
         std::max({v1.front(), v2.front(), v1.back(), v2.back()}) == 1;
}

Benchmark::Case self_intersection_case(Processor /*processor*/) {
  return {.size = "level 10", .is_right = has_curled_sheets_curve, .work = [](const Snapshot& /*end*/) {
            return 1.0;
          }};
}

/// A dropped table of 16 rows becomes the first patch. Any other file is opened as a scene of its own.
Values take_patch_file(const Values& /*values*/, const std::filesystem::path& path) {
  try {
    if (read_patches({path.string()}, "patch", 1, {}).patches.empty()) return {};
  } catch (const InputError&) {
    return {};
  }
  return {{"patch", path.string()}, {"frame", Value::List{}}};
}

}  // namespace

const SimulationType& simulation_type() {
  static const SimulationType type{
      .name = "patches",
      .label = "Patch intersections",
      .category = {"geometry", "Geometry"},
      .timing = Timing(Timing::Kind::work),
      .work_unit = "pair tests",
      .parameters = patch_parameters().parameters(),
      .fields = {{.quantity = {"surface", "Bézier patches"}, .is_view_only = true, .starts_in_3d = true}},
      .plots = {levels_plot, domains_plot, pairs_plot, talk_plot},
      .takes_definitions = [](const Setup& /*from*/, const Setup& /*to*/) { return true; },
      .tools = {{"point", "Point", "Drag a control point; elsewhere, drag to turn the view",
                 Tool::Gesture::drag, drag_control_point,
                 [](const Values& values) {
                   return !values.contains("show_nets") || values.at("show_nets").flag();
                 }}},
      .benchmarks = {{.name = "patches", .prepare = self_intersection_case, .unit = "runs", .tuned_for = {}}},
      .kernel_profile =
          [](const Values& /*values*/, const Snapshot& /*snapshot*/) {
            return KernelProfile{
                .answers = {"pairs", "curve_length"},
                .cost_note = "A pair's test ends at the first slab that parts it, so there is no count."};
          },
      .take_dropped_file = take_patch_file,
      .create = create_patches};
  return type;
}

}  // namespace warpglass::patches
