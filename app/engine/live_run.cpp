#include "app/engine/live_run.h"

#include <algorithm>
#include <cmath>

namespace warpglass {

LiveRun::LiveRun(std::shared_ptr<Device> device, const SimulationType& type, Setup setup)
    : device_(std::move(device)),
      type_(&type),
      setup_(std::move(setup)),
      simulation_(type.create(*device_, setup_)) {}

bool LiveRun::update(const Setup& setup) {
  const Values old_values = with_defaults(type_->parameters, setup_.parameters);
  const Values new_values = with_defaults(type_->parameters, setup.parameters);
  const auto needs_restart = [&](const Parameter& parameter) {
    return parameter.effect != Effect::live && old_values.at(parameter.name) != new_values.at(parameter.name);
  };
  if (setup.definitions != setup_.definitions || std::ranges::any_of(type_->parameters, needs_restart))
    return false;
  simulation_->update(setup);
  setup_ = setup;
  forget_snapshots();
  return true;
}

void LiveRun::use(const ToolUse& use) {
  simulation_->use(use);
  forget_snapshots();
}

void LiveRun::set_pace(const Pace& pace) {
  if (pace.fields != pace_.fields || pace.playing != pace_.playing) forget_snapshots();
  has_news_ = has_news_ || pace.end_time != pace_.end_time;
  if (!pace.playing) playhead_ = simulation_->progress().position;
  pace_ = pace;
}

void LiveRun::forget_snapshots() {
  before_.reset();
  present_.reset();
  has_news_ = true;
}

bool LiveRun::at_end() const { return Goal{.end_time = pace_.end_time}.reached_by(simulation_->progress()); }

void LiveRun::advance(const Goal& goal) {
  const Progress before = simulation_->progress();
  meter_.advance(*device_, *simulation_, goal);
  const Progress after = simulation_->progress();
  if (after.steps > before.steps)
    step_length_ = (after.position - before.position) / static_cast<double>(after.steps - before.steps);
  forget_snapshots();
}

bool LiveRun::play(Seconds elapsed) {
  if (at_end()) return false;
  const bool timed = type_->timing == Timing::simulation_time;
  // A device that cannot keep up runs late. It does not save up a debt, to race through later.
  constexpr Seconds longest_lag{0.1};
  const double furthest = simulation_->progress().position + pace_.speed * longest_lag.count();
  playhead_ =
      pace_.speed == unlimited ? unlimited : std::min(playhead_ + pace_.speed * elapsed.count(), furthest);
  Goal goal{.position = playhead_, .end_time = pace_.end_time};

  constexpr Seconds fastest_frame{1.0 / 120};
  const bool slow_motion = timed && step_length_ > pace_.speed * fastest_frame.count();
  const auto deadline = std::chrono::steady_clock::now() + slice;
  for (goal.budget = slice; !goal.reached_by(simulation_->progress());
       goal.budget = deadline - std::chrono::steady_clock::now()) {
    if (goal.budget < slice / 4) return true;
    if (timed) meter_.fade(0.97);
    if (slow_motion) {
      const std::shared_ptr<const Snapshot> before = present_state();
      advance({.end_time = pace_.end_time, .steps = before->progress.steps + 1});
      before_ = before;
    } else {
      advance(goal);
    }
  }
  has_news_ = has_news_ || before_ != nullptr;
  return false;
}

void LiveRun::step() {
  const Progress now = simulation_->progress();
  const Goal goal = type_->timing == Timing::simulation_time
                        ? Goal{.end_time = at_end() ? unlimited : pace_.end_time, .steps = now.steps + 1}
                        : Goal{.position = now.position + 0.01};
  // A hundredth of a vast sweep could take hours.
  const auto deadline = std::chrono::steady_clock::now() + Seconds(0.25);
  while (!goal.reached_by(simulation_->progress()) && std::chrono::steady_clock::now() < deadline)
    advance(goal);
  playhead_ = simulation_->progress().position;
}

std::shared_ptr<const Snapshot> LiveRun::present_state() {
  if (!present_) present_ = std::make_shared<const Snapshot>(simulation_->snapshot(pace_.fields));
  return present_;
}

std::shared_ptr<const Snapshot> LiveRun::snapshot() {
  has_news_ = false;
  std::shared_ptr<const Snapshot> after = present_state();
  if (!before_ || at_end() || playhead_ >= after->progress.position) return after;
  return std::make_shared<const Snapshot>(
      blend(*before_, *after, std::max(playhead_, before_->progress.position)));
}

}  // namespace warpglass
