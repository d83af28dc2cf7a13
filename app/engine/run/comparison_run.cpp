// Divides the time between A and B, and works out their difference for a snapshot.
#include "app/engine/run/comparison_run.h"

#include <algorithm>

#include "compute/analysis/measure/measure.h"
#include "compute/base/error.h"
#include "compute/base/interruption.h"

namespace warpglass {
namespace {

void with_errors_from_a(const std::function<void()>& work) {
  try {
    work();
  } catch (const BlowUp& error) {
    throw BlowUp(std::string("in A, ") + error.what(), error.position, error.last_good_time);
  }
}

Seconds time_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::max<Seconds>(std::chrono::steady_clock::now() - start, Seconds(1e-9));
}

/// An error in a pinned value names that value's own key, and not B's.
SimulationInstance create_a(std::shared_ptr<Device> device, const SimulationType& type, const Setup& setup) {
  try {
    return {std::move(device), type, setup_of_a(setup)};
  } catch (const InputError& error) {
    throw InputError(setup.pinned.contains(error.key()) ? pinned_prefix + error.key() : error.key(),
                     error.what());
  }
}

}  // namespace

ComparisonRun::ComparisonRun(std::shared_ptr<Device> device_of_a, std::shared_ptr<SimulationInstance> b,
                             const Setup& setup, const std::vector<std::string>& fields)
    : a_(create_a(std::move(device_of_a), b->type(), setup)),
      b_(std::move(b)),
      a_stepper_(a_, a_.device(), a_.type(), a_.setup()),
      races_(compare_parameters().read(setup.compare).race),
      b_is_timed_(b_->type().timing.is_timed(setup)) {
  show(fields);
  // While the two are the same, A starts as a copy of B. So it has B's clicks, and need not catch up.
  const bool is_same =
      &a_.device() == &b_->device() && setup_changes(a_.type(), setup_of_b(b_->setup()), a_.setup()).empty();
  if (is_same && a_.type().timing.is_resumable(a_.setup())) a_.restore(b_->save());
  catch_up(unlimited);
}

void ComparisonRun::advance(const Goal& goal) {
  if (races_) return race(goal);
  Goal part = goal;
  part.budget /= 1 + cost_ratio_;
  const Seconds b_took = time_of([&] { b_->advance(part); });
  cost_ratio_ = time_of([&] { catch_up(goal.end_time); }) / b_took;
}

void ComparisonRun::catch_up(double end_time) {
  // Where only one of them moves, a map at rest is shown whole, and a moving A at its start.
  const bool is_timed = a_.type().timing.is_timed(a_.setup());
  const double position = is_timed == b_is_timed_ ? b_->progress().position : (is_timed ? 0 : 1);
  if (!is_timed) end_time = unlimited;
  with_errors_from_a([&] {
    while (!races_ && !a_stepper_.reach(position, position, end_time, Seconds(0.05))) {
      if (a_.progress().pending) throw_if_cancelled();
    }
  });
}

/// Whoever has had less time goes next. One that has reached the goal waits there, and so does the race.
void ComparisonRun::race(const Goal& goal) {
  const bool one_step = goal.steps < std::numeric_limits<std::int64_t>::max();
  const auto part_for = [&](const Progress& own) {
    return Goal{goal.position, goal.end_time, one_step ? own.steps + 1 : goal.steps, goal.budget / 2};
  };
  const auto a_goes = [&](const Goal& part) {
    lead_ += time_of([&] { with_errors_from_a([&] { a_stepper_.advance(part); }); });
  };
  const auto b_goes = [&](const Goal& part) { lead_ -= time_of([&] { b_->advance(part); }); };
  lead_ < Seconds(0) ? a_goes(part_for(a_.progress())) : b_goes(part_for(b_->progress()));
  if (one_step || !goal.reached_by(progress())) return;
  // The other is still owed the time that this one took to get here.
  const bool a_is_owed = lead_ < Seconds(0);
  while ((lead_ < Seconds(0)) == a_is_owed && !goal.reached_by(a_is_owed ? a_.progress() : b_->progress())) {
    const Goal part{goal.position, goal.end_time, goal.steps, std::chrono::abs(lead_)};
    a_is_owed ? a_goes(part) : b_goes(part);
  }
}

Progress ComparisonRun::combined_with(Progress b) const {
  const Progress a = a_.progress();
  b.work += a.work;
  if (races_)
    return {std::max(a.position, b.position), a.steps + b.steps, b.work, a.complete || b.complete,
            a.pending || b.pending};
  return b;
}

void ComparisonRun::add_to(Snapshot& b, const std::vector<std::string>& fields,
                           const Measurements& measurements) {
  show(fields);
  Comparison comparison{.a = *a_stepper_.snapshot_at(races_ ? unlimited : b.progress.position),
                        .b_progress = b.progress,
                        .a_device = a_.device().info(),
                        .b_device = b_->device().info()};
  measurements.add_profile_to(comparison.a);
  for (const Field& field : b.fields) {
    const Field* other = comparison.a.field(field.info->quantity.name);
    if (races_ || other == nullptr) continue;
    const Field& gap = comparison.difference.fields.emplace_back(difference(field, *other));
    const auto& [name, label, unit] = field.info->quantity;
    const Norms norms = norms_of(gap);
    std::vector<Scalar>& scalars = comparison.difference.scalars;
    scalars.push_back({{name + "_difference_mean", "Mean |B − A|", unit}, norms.mean});
    scalars.push_back({{name + "_difference_rms", "RMS", unit}, norms.rms});
    scalars.push_back({{name + "_difference_max", "Largest", unit}, norms.largest});
  }
  for (const CornerPlot& plot : b.corner_plots)
    comparison.difference.corner_plots.push_back(difference(plot));
  if (!b.fields.empty() && !comparison.a.fields.empty() &&
      b.fields.front().extent != comparison.a.fields.front().extent && !races_)
    b.notes.emplace_back("A and B cover different areas, so their difference is only that of the overlap.");
  for (const std::string& note : comparison.a.notes) b.notes.push_back("A: " + note);
  b.progress = combined_with(b.progress);
  b.comparison = std::make_shared<const Comparison>(std::move(comparison));
}

void ComparisonRun::update_a(const Setup& setup) {
  const Setup own = setup_of_a(setup);
  if (own == a_.setup()) return;
  a_.update(own);
  a_stepper_.forget_present();
}

void ComparisonRun::use_on_a(const ToolUse& use) {
  a_.use(use);
  a_stepper_.forget_snapshots();
}

void ComparisonRun::restore(const Saved& saved) {
  a_.restore(saved.a);
  a_stepper_.forget_steps();
  lead_ = saved.lead;
}

}  // namespace warpglass
