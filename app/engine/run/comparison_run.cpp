#include "app/engine/run/comparison_run.h"

#include <algorithm>

#include "compute/analysis/measure/measure.h"
#include "compute/base/error.h"

namespace warpglass {
namespace {

void blaming_a(const std::function<void()>& work) {
  try {
    work();
  } catch (const BlowUp& error) {
    throw BlowUp(std::string("in A, ") + error.what(), error.place, error.last_good_position);
  }
}

Seconds time_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::max<Seconds>(std::chrono::steady_clock::now() - start, Seconds(1e-9));
}

}  // namespace

void ComparisonRun::advance(Simulation& b, const Goal& goal) {
  if (races_) return race(b, goal);
  Goal part = goal;
  part.budget /= 1 + cost_ratio_;
  const Seconds b_took = time_of([&] { b.advance(part); });
  cost_ratio_ = time_of([&] { follow(b.progress(), goal.end_time); }) / b_took;
}

void ComparisonRun::follow(const Progress& b, double end_time) {
  // Where only one of them moves, a map at rest is shown whole, and a moving A at its start.
  const bool is_timed = run_.type().is_timed(run_.setup());
  const double position = is_timed == b_is_timed_ ? b.position : (is_timed ? 0 : 1);
  if (!is_timed) end_time = unlimited;
  blaming_a([&] {
    while (!races_ && !run_.reach(position, position, end_time, Seconds(0.05))) {
    }
  });
}

/// Whoever has had less time goes next. One that has reached the goal waits there, and so does the race.
void ComparisonRun::race(Simulation& b, const Goal& goal) {
  const bool one_step = goal.steps < std::numeric_limits<std::int64_t>::max();
  const auto part_for = [&](const Progress& own) {
    return Goal{goal.position, goal.end_time, one_step ? own.steps + 1 : goal.steps, goal.budget / 2};
  };
  const auto a_goes = [&](const Goal& part) {
    lead_ += time_of([&] { blaming_a([&] { run_.advance(part); }); });
  };
  const auto b_goes = [&](const Goal& part) { lead_ -= time_of([&] { b.advance(part); }); };
  lead_ < Seconds(0) ? a_goes(part_for(run_.progress())) : b_goes(part_for(b.progress()));
  if (one_step || !goal.reached_by(progress_with(b.progress()))) return;
  // The other is still owed the time that this one took to get here.
  const bool a_is_owed = lead_ < Seconds(0);
  while ((lead_ < Seconds(0)) == a_is_owed && !goal.reached_by(a_is_owed ? run_.progress() : b.progress())) {
    const Goal part{goal.position, goal.end_time, goal.steps, std::chrono::abs(lead_)};
    a_is_owed ? a_goes(part) : b_goes(part);
  }
}

Progress ComparisonRun::progress_with(Progress b) const {
  const Progress a = run_.progress();
  b.work += a.work;
  if (races_)
    return {std::max(a.position, b.position), a.steps + b.steps, b.work, a.complete || b.complete,
            a.pending || b.pending};
  return b;
}

void ComparisonRun::add_to(Snapshot& b, const std::vector<std::string>& fields,
                           const Instruments& instruments) {
  run_.show(fields);
  Comparison comparison{.a = *run_.snapshot_at(races_ ? unlimited : b.progress.position),
                        .b_progress = b.progress};
  instruments.add_profile_to(comparison.a);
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
  if (b.fields.front().extent != comparison.a.fields.front().extent && !races_)
    b.notes.emplace_back("A and B cover different areas, so their difference is only that of the overlap.");
  for (const std::string& note : comparison.a.notes) b.notes.push_back("A: " + note);
  b.progress = progress_with(b.progress);
  b.comparison = std::make_shared<const Comparison>(std::move(comparison));
}

void ComparisonRun::restore(const Saved& saved) {
  run_.restore(saved.run);
  lead_ = saved.lead;
}

}  // namespace warpglass
