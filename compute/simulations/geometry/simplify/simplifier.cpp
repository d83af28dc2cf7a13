// Runs passes towards a goal, and works out only those outputs that are asked for.
#include "compute/simulations/geometry/simplify/simplifier.h"

#include "compute/base/format.h"
#include "compute/io/table/table.h"
#include "compute/simulations/geometry/simplify/outputs.h"
#include "compute/simulations/geometry/simplify/settings.h"
#include "compute/simulations/geometry/simplify/simplify.h"

namespace warpglass::simplify {
namespace {

/// The passes always come out the same, so a checkpoint only says how to repeat them.
struct SavedPasses {
  Criteria criteria;
  std::int64_t passes = 0;
};

}  // namespace

Criteria criteria_of(const Setup& setup) {
  const SimplifySettings settings = simplify_parameters().read(setup.parameters);
  if (settings.dabs.source.list().size() > max_dabs)
    throw InputError("dabs", formatted("there may be at most {} dabs", max_dabs));
  Criteria criteria{settings.tolerance, settings.volume_tolerance};
  for (const std::vector<double>& row :
       with_error_key("dabs", [&] { return evaluate_rows(settings.dabs, setup.definitions); })) {
    const Dab dab{{row[0], row[1], row[2]}, row[3], row[4]};
    if (!std::isfinite(length(dab.centre) + dab.radius) || dab.radius <= 0 ||
        !dab_factors.contains(dab.factor)) {
      throw InputError(
          "dabs", formatted("dab {} needs a finite centre, a radius above 0, and a factor from {:g} to {:g}",
                            criteria.dabs.size() + 1, dab_factors.low, dab_factors.high));
    }
    criteria.dabs.push_back(dab);
  }
  return criteria;
}

Simplifier::Simplifier(Device& device, TriangleMesh mesh, Criteria criteria, std::vector<InputReport> inputs)
    : device_(&device),
      original_(std::make_shared<Original>(device, std::move(mesh))),
      inputs_(std::move(inputs)),
      criteria_(std::move(criteria)),
      decimator_(device, original_),
      usual_passes_(2.1 * std::log2(static_cast<double>(original_->triangles.size()) + 1)) {}

void Simplifier::start_if_stale() {
  if (!is_stale_) return;
  decimator_.start(criteria_);
  derived_ = {};
  is_stale_ = false;
}

void Simplifier::advance(const Goal& goal) {
  const auto deadline = std::chrono::steady_clock::now() + goal.budget;
  start_if_stale();
  while (!goal.reached_by(progress())) {
    derived_ = {};
    decimator_.do_pass();
    if (std::chrono::steady_clock::now() > deadline) break;
  }
}

/// Nobody knows how many passes there will be. They take equal shares up to the usual number. The last few
/// remove very little, and take ever less.
double Simplifier::position_after(std::int64_t passes) const {
  constexpr double even_part = 0.85;
  const double share = even_part * static_cast<double>(passes) / usual_passes_;
  return share <= even_part ? share : 1 - (1 - even_part) * (1 - even_part) / (1 + share - 2 * even_part);
}

Progress Simplifier::progress() const {
  const std::int64_t passes = std::ssize(decimator_.passes());
  if (is_stale_) return {.step_fraction = position_after(1) / 2};
  const PassRecord now = decimator_.present();
  const bool is_complete = decimator_.is_finished();
  return {.position = is_complete ? 1 : position_after(passes),
          .steps = passes,
          .work = static_cast<double>(original_->triangles.size()) - now.triangles + 2 * now.accepted,
          .complete = is_complete,
          .step_fraction = (position_after(passes + 1) - position_after(passes)) / 2};
}

const TriangleTree& Simplifier::result_tree() {
  return derived_.tree ? *derived_.tree
                       : derived_.tree.emplace(decimator_.vertices(), decimator_.triangles());
}

Mesh Simplifier::make_mesh(const OutputInfo& info) {
  const std::string& name = info.quantity.name;
  if (name == "simplified") return collapsing_mesh(info, decimator_);
  if (name == "tolerance") return tolerance_mesh(info, decimator_, criteria_);
  const TriangleTree& before = decimator_.original_tree();
  const TriangleTree& after = result_tree();
  return name == "original" ? distance_mesh(info, *original_, before, after, criteria_.tolerance)
                            : distance_mesh(info, *original_, after, before, criteria_.tolerance);
}

void Simplifier::add_distance(Snapshot& snapshot) {
  const Interval distance = derived_.distance
                                ? *derived_.distance
                                : derived_.distance.emplace(decimator_.measure_distance(result_tree()));
  snapshot.scalars.push_back({{"distance", "Distance / diagonal"}, distance.low});
  if (distance.high > 1.01 * distance.low + 2e-6) {
    snapshot.notes.push_back(
        formatted("The distance is at least {:.3g} of the diagonal, and may be up to {:.3g}.", distance.low,
                  distance.high));
  }
  if (distance.low > 1.001 * tolerance_range(criteria_).high) {
    snapshot.notes.push_back(
        formatted("Between its listed points, the original is up to {:.1f}% farther from the result than the "
                  "tolerance.",
                  100 * (distance.low / tolerance_range(criteria_).high - 1)));
  }
}

Snapshot Simplifier::snapshot(std::span<const std::string> fields) {
  start_if_stale();
  const SimulationType& type = simulation_type();
  const PassRecord now = decimator_.present();
  Snapshot snapshot{.progress = progress(), .inputs = inputs_};
  const auto is_asked_for = [&](const std::string& name) { return std::ranges::count(fields, name) > 0; };
  for (const OutputInfo& info : type.fields) {
    const std::string& name = info.quantity.name;
    if (!is_asked_for(name) && !(name == "original" && is_asked_for("distance"))) continue;
    if (!derived_.meshes.contains(name)) derived_.meshes.emplace(name, make_mesh(info));
    snapshot.meshes.push_back(derived_.meshes.at(name));
    if (name == "simplified" || name == "distance")
      snapshot.meshes.back().legend.caption =
          formatted("{} of {} triangles", now.triangles, original_->triangles.size());
    // Painting keeps starting the passes again, so the first two show where the brush has been.
    const bool shows_dabs = !criteria_.dabs.empty() && snapshot.progress.steps <= 2;
    if (name == "simplified")
      snapshot.own_shapes[&info] = shows_dabs ? dab_marks(criteria_) : set_marks(decimator_);
  }
  snapshot.tables = {passes_table(type.plots[0], decimator_.passes()),
                     volume_table(type.plots[1], decimator_.passes())};
  snapshot.scalars = {
      {{"triangles", "Triangles"}, now.triangles},
      {{"original_triangles", "Triangles at first"}, static_cast<int>(original_->triangles.size())},
      {{"passes", "Passes"}, static_cast<int>(decimator_.passes().size())},
      {{"volume_change", "Volume change"}, now.volume_change}};
  if (snapshot.progress.complete) add_distance(snapshot);
  snapshot.scalars.push_back({{"locked_vertices", "Locked vertices"}, decimator_.locked_vertices()});
  if (2 * static_cast<std::size_t>(decimator_.locked_vertices()) > original_->vertices.size()) {
    snapshot.notes.emplace_back(
        "Most vertices must stay: they lie on a boundary or a non-manifold edge, or where the winding "
        "changes.");
  }
  if (snapshot.progress.complete && original_->encloses_volume && std::abs(now.volume_change) > 0.1) {
    snapshot.notes.push_back(
        formatted("The volume has changed by {:+.0f}%, since parts of the mesh are thin for this tolerance. "
                  "Lower tolerance, or volume_tolerance.",
                  100 * now.volume_change));
  }
  snapshot.progress_text = formatted("Pass {}", decimator_.passes().size());
  if (!derived_.triangles) derived_.triangles = decimator_.triangles().saved();
  snapshot.details = KeptMesh{original_, derived_.triangles};
  device_->finish();
  return snapshot;
}

void Simplifier::update(const Setup& setup) {
  Criteria criteria = criteria_of(setup);
  is_stale_ = is_stale_ || criteria != criteria_;
  criteria_ = std::move(criteria);
}

Checkpoint Simplifier::save() const {
  return {SavedPasses{criteria_, progress().steps}, sizeof(SavedPasses)};
}

void Simplifier::restore(const Checkpoint& checkpoint) {
  const auto& saved = std::any_cast<const SavedPasses&>(checkpoint.state);
  is_stale_ = is_stale_ || saved.criteria != criteria_ || saved.passes < progress().steps;
  criteria_ = saved.criteria;
  const Goal goal{.steps = saved.passes};
  while (!goal.reached_by(progress())) advance(goal);
}

}  // namespace warpglass::simplify
