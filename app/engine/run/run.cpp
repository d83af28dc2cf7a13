#include "app/engine/run/run.h"

#include <algorithm>
#include <utility>

namespace warpglass {

Run::Run(std::shared_ptr<Device> device, const SimulationType& type, Setup setup)
    : device_(std::move(device)),
      type_(&type),
      setup_(std::move(setup)),
      simulation_(std::make_unique<Experiment>(device_, type, setup_)),
      history_(setup_) {}

bool Run::update(const Setup& setup) {
  if (setup == setup_) return true;
  if (needs_restart(*type_, setup_, setup)) return false;
  simulation_->update(setup);
  if (Values changes = setup_changes(*type_, setup_, setup); !changes.empty())
    note({progress().position, std::move(changes)});
  setup_ = setup;
  present_.reset();
  return true;
}

void Run::use(const ToolUse& use) {
  simulation_->use(use);
  note({progress().position, {}, use});
  forget_snapshots();
}

void Run::note(Act act) {
  history_.acts.push_back(std::move(act));
  undone_.clear();
}

void Run::restore(const Saved& saved) {
  Setup then = saved.setup;
  then.measure = setup_.measure;
  then.inspect = setup_.inspect;
  simulation_->update(then);
  simulation_->restore(saved.checkpoint);
  std::vector<Act> acts = std::move(history_.acts);
  acts.insert(acts.end(), undone_.begin(), undone_.end());
  const auto end = acts.begin() + static_cast<std::ptrdiff_t>(std::min(saved.acts, acts.size()));
  history_ = History(history_.first);
  history_.acts.assign(acts.begin(), end);
  undone_.assign(end, acts.end());
  shared_history_.reset();
  setup_ = std::move(then);
  restored_position_ = saved.position;
  step_length_ = unlimited;
  forget_snapshots();
}

std::shared_ptr<const History> Run::history() {
  if (!shared_history_ || shared_history_->acts.size() != history_.acts.size())
    shared_history_ = std::make_shared<const History>(history_);
  return shared_history_;
}

void Run::show(const std::vector<std::string>& fields) {
  if (std::exchange(fields_, fields) != fields) present_.reset();
  simulation_->expect(fields);
}

void Run::advance(const Goal& goal) {
  meter_.advance(*device_, *simulation_, goal);
  undone_.clear();
  forget_snapshots();
}

void Run::step_slowly(double end_time) {
  const std::shared_ptr<const Snapshot> before = present_state();
  advance({.end_time = end_time, .steps = before->progress.steps + 1});
  before_ = before;
}

bool Run::reach(double position, double shown, double end_time, Seconds budget) {
  const auto deadline = std::chrono::steady_clock::now() + budget;
  const bool timed = type_->is_timed(setup_);
  const Goal goal{.position = position < 1 || timed ? position : unlimited, .end_time = end_time};
  for (bool first = true; !goal.reached_by(progress()); first = false) {
    budget = deadline - std::chrono::steady_clock::now();
    if (budget <= Seconds(0) && !first) return false;
    const double now = progress().position;
    const double nearly = timed && !type_->moves ? shown - 1.5 * step_length_ : unlimited;
    if (now >= nearly) {
      step_slowly(end_time);
      step_length_ = progress().position - now;
    } else {
      advance({.position = std::min(goal.position, nearly), .end_time = end_time, .budget = budget});
    }
  }
  return true;
}

void Run::forget_snapshots() {
  before_.reset();
  present_.reset();
}

std::shared_ptr<const Snapshot> Run::present_state() {
  if (!present_) present_ = std::make_shared<const Snapshot>(simulation_->snapshot(fields_));
  return present_;
}

std::shared_ptr<const Snapshot> Run::snapshot_at(double position) {
  std::shared_ptr<const Snapshot> after = present_state();
  if (!before_ || position >= after->progress.position) return after;
  return std::make_shared<const Snapshot>(
      blend(*before_, *after, std::max(position, before_->progress.position)));
}

}  // namespace warpglass
