// Paces the run, and after a blow-up or an interruption goes back to a recent state.
#include "app/engine/worker/live_run.h"

#include <algorithm>

#include "app/scene/experiment_settings.h"
#include "compute/base/interruption.h"
#include "compute/data/listing.h"

namespace warpglass {

LiveRun::LiveRun(std::shared_ptr<Device> device, const SimulationType& type, Setup setup)
    : run_(std::move(device), type, std::move(setup)),
      checkpoints_(type.timing.is_timed(run_.setup()) ? type.whole_run(run_.setup()).end_time : 1) {}

bool LiveRun::update(const Setup& setup) {
  has_changed_ = true;
  const Setup before = run_.setup();
  recovery_point_.reset();
  if (!run_.update(setup)) return false;
  // Rewinding brings back earlier settings, and it must never take away what the user has typed.
  const Values changes = setup_changes(run_.type(), before, setup);
  const auto is_typed = [&](const Parameter& each) {
    return !each.is_view && changes.contains(each.name) && changes.at(each.name).is_text();
  };
  const std::span<const Parameter> parameters = run_.type().parameters;
  const bool has_code = std::ranges::count(parameters, Listing::code_key, &Parameter::name) > 0;
  // Work that has begun again is another problem, and its old checkpoints would bring back the old one.
  const auto is_computed = [&](const Parameter& each) {
    return !each.is_view && changes.contains(each.name);
  };
  const bool has_begun_again = !run_.type().timing.is_timed(setup) && run_.progress().position == 0 &&
                               std::ranges::any_of(parameters, is_computed);
  if (setup.compare != before.compare || setup.reloads != before.reloads || has_begun_again ||
      (has_code && std::ranges::any_of(parameters, is_typed)))
    checkpoints_.clear();
  checkpoints_.record(run_);
  return true;
}

void LiveRun::use(const ToolUse& use) {
  recovery_point_.reset();
  run_.use(use);
  checkpoints_.record(run_);
  has_changed_ = true;
}

void LiveRun::rewind(double position) {
  recovery_point_.reset();
  checkpoints_.rewind(run_, position, std::exchange(is_valid_, true));
  playhead_ = run_.progress().position;
  has_changed_ = true;
}

void LiveRun::set_pace(const Pace& pace) {
  run_.show(pace.fields);
  if (pace.playing != pace_.playing) run_.forget_snapshots();
  has_changed_ = has_changed_ || pace != pace_;
  if (!pace.playing) playhead_ = position();
  if (pace.rewind_bytes != pace_.rewind_bytes) {
    checkpoints_.set_budget(std::min(
        pace.rewind_bytes, checkpoints_.bytes() + static_cast<double>(run_.device().free_bytes()) / 4));
    if (checkpoints_.positions().empty()) checkpoints_.record(run_);
  }
  pace_ = pace;
}

bool LiveRun::at_end() const { return Goal{.end_time = pace_.end_time}.reached_by(run_.progress()); }

void LiveRun::save_recovery_point() {
  const auto now = std::chrono::steady_clock::now();
  if (!run_.type().timing.is_resumable(run_.setup()) ||
      (recovery_point_ && now - recovery_point_saved_at_ < Seconds(0.5)))
    return;
  recovery_point_.reset();
  recovery_point_saved_at_ = now;
  try {
    recovery_point_ = run_.save();
  } catch (const DeviceError& error) {
    if (stops_device(error)) throw;
  }
}

/// Replays the run from its recovery point to the last step before the blow-up.
void LiveRun::recover_from(const BlowUp& failure) {
  is_valid_ = false;
  if (!recovery_point_) return;
  Goal goal{.position = failure.last_good_time};
  // In a comparison, one side's last good time can fall within a step of the other's. Then go one step less.
  for (int attempt = 0; attempt < 4 && !is_valid_; ++attempt) {
    run_.restore(*recovery_point_);
    try {
      while (attempt < 3 && !goal.reached_by(run_.progress())) run_.advance(goal);
      is_valid_ = true;
    } catch (const BlowUp&) {
      goal.steps = run_.progress().steps - 1;
    }
  }
  playhead_ = position();
  has_changed_ = true;
}

void LiveRun::advance(const Goal& goal, bool slowly) {
  const Progress before = run_.progress();
  save_recovery_point();
  try {
    slowly ? run_.step_slowly(goal.end_time) : run_.advance(goal);
  } catch (const BlowUp& failure) {
    recover_from(failure);
    throw;
  } catch (const Interrupted&) {
    is_valid_ = recovery_point_.has_value();
    if (recovery_point_) run_.restore(*recovery_point_);
    playhead_ = position();
    throw;
  }
  checkpoints_.record(run_);
  const Progress after = run_.progress();
  if (after.steps > before.steps)
    step_length_ = (after.position - before.position) / static_cast<double>(after.steps - before.steps);
  has_changed_ = true;
}

bool LiveRun::play(Seconds elapsed) {
  if (at_end()) return false;
  const bool timed = run_.type().timing.is_timed(run_.setup());
  // A device that cannot keep up runs late. It does not save up a debt, to race through later.
  constexpr Seconds longest_lag{0.1};
  const double furthest = position() + pace_.speed * longest_lag.count();
  if (!is_pending())
    playhead_ =
        pace_.speed == unlimited ? unlimited : std::min(playhead_ + pace_.speed * elapsed.count(), furthest);
  Goal goal{.position = playhead_, .end_time = pace_.end_time};

  constexpr Seconds fastest_frame{1.0 / 120};
  const bool slow_motion =
      timed && !run_.type().timing.can_jump() && step_length_ > pace_.speed * fastest_frame.count();
  const auto deadline = std::chrono::steady_clock::now() + slice;
  for (goal.budget = slice; !goal.reached_by(run_.progress());
       goal.budget = deadline - std::chrono::steady_clock::now()) {
    if (goal.budget < slice / 4) return true;
    if (timed) run_.meter().fade(0.97);
    advance(goal, slow_motion);
  }
  has_changed_ = has_changed_ || run_.blends();
  return false;
}

void LiveRun::leap_to(double position) {
  playhead_ = std::min(position, pace_.end_time);
  run_.allow_jump();
  advance({.position = playhead_, .end_time = pace_.end_time, .budget = slice}, false);
}

void LiveRun::step() {
  const Progress now = run_.progress();
  const Goal goal = run_.type().timing.is_timed(run_.setup())
                        ? Goal{.end_time = at_end() ? unlimited : pace_.end_time, .steps = now.steps + 1}
                        : Goal{.position = now.position + now.step_fraction};
  // A hundredth of a vast grid search could take hours.
  const auto deadline = std::chrono::steady_clock::now() + Seconds(0.25);
  while (!goal.reached_by(run_.progress()) && std::chrono::steady_clock::now() < deadline)
    advance(goal, false);
  playhead_ = position();
}

std::shared_ptr<const Snapshot> LiveRun::snapshot() {
  auto made = run_.snapshot_at(at_end() ? unlimited : playhead_);
  has_changed_ = false;
  return made;
}

}  // namespace warpglass
