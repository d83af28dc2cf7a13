// Runs in whole batches until the moment is near, and then a step at a time, with a snapshot before each.
#include "app/engine/run/stepper.h"

#include <algorithm>
#include <utility>

namespace warpglass {

void Stepper::show(const std::vector<std::string>& fields) {
  if (std::exchange(fields_, fields) != fields) present_.reset();
}

void Stepper::advance(const Goal& goal) {
  meter_.advance(*device_, *simulation_, goal);
  forget_snapshots();
}

void Stepper::step_slowly(double end_time) {
  const std::shared_ptr<const Snapshot> before = present_state();
  advance({.end_time = end_time, .steps = before->progress.steps + 1});
  before_ = before;
}

bool Stepper::reach(double position, double shown, double end_time, Seconds budget) {
  const auto deadline = std::chrono::steady_clock::now() + budget;
  const bool timed = type_->timing.is_timed(*setup_);
  const Goal goal{.position = position < 1 || timed ? position : unlimited, .end_time = end_time};
  for (bool first = true; !goal.reached_by(simulation_->progress()); first = false) {
    budget = deadline - std::chrono::steady_clock::now();
    if (budget <= Seconds(0) && !first) return false;
    const double now = simulation_->progress().position;
    const double nearly = timed && !type_->timing.can_jump() ? shown - 1.5 * step_length_ : unlimited;
    if (now >= nearly) {
      step_slowly(end_time);
      step_length_ = simulation_->progress().position - now;
    } else {
      advance({.position = std::min(goal.position, nearly), .end_time = end_time, .budget = budget});
    }
  }
  return true;
}

void Stepper::forget_snapshots() {
  before_.reset();
  present_.reset();
}

void Stepper::forget_steps() {
  step_length_ = unlimited;
  forget_snapshots();
}

std::shared_ptr<const Snapshot> Stepper::present_state() {
  if (!present_) present_ = std::make_shared<const Snapshot>(simulation_->snapshot(fields_));
  return present_;
}

std::shared_ptr<const Snapshot> Stepper::snapshot_at(double position) {
  std::shared_ptr<const Snapshot> after = present_state();
  if (!before_ || position >= after->progress.position) return after;
  return std::make_shared<const Snapshot>(
      blend(*before_, *after, std::max(position, before_->progress.position)));
}

}  // namespace warpglass
