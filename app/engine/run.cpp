#include "app/engine/run.h"

#include <algorithm>
#include <utility>

namespace warpglass {

Run::Run(std::shared_ptr<Device> device, const SimulationType& type, Setup setup)
    : device_(std::move(device)),
      type_(&type),
      setup_(std::move(setup)),
      simulation_(type.create(*device_, setup_)),
      history_(setup_) {}

bool Run::update(const Setup& setup) {
  const Values old_values = with_defaults(type_->parameters, setup_.parameters);
  const Values new_values = with_defaults(type_->parameters, setup.parameters);
  const auto needs_restart = [&](const Parameter& parameter) {
    return parameter.effect != Effect::live && old_values.at(parameter.name) != new_values.at(parameter.name);
  };
  if (setup.definitions != setup_.definitions || std::ranges::any_of(type_->parameters, needs_restart))
    return false;
  if (new_values == old_values) return true;
  simulation_->update(setup);
  history_.acts.push_back({progress().position, setup_changes(*type_, setup_, setup)});
  setup_ = setup;
  present_.reset();
  return true;
}

void Run::use(const ToolUse& use) {
  simulation_->use(use);
  history_.acts.push_back({progress().position, {}, use});
  forget_snapshots();
}

std::shared_ptr<const History> Run::history() {
  if (!shared_history_ || shared_history_->acts.size() != history_.acts.size())
    shared_history_ = std::make_shared<const History>(history_);
  return shared_history_;
}

void Run::show(const std::vector<std::string>& fields) {
  if (std::exchange(fields_, fields) != fields) present_.reset();
}

void Run::advance(const Goal& goal) {
  meter_.advance(*device_, *simulation_, goal);
  forget_snapshots();
}

void Run::step_slowly(double end_time) {
  const std::shared_ptr<const Snapshot> before = present_state();
  advance({.end_time = end_time, .steps = before->progress.steps + 1});
  before_ = before;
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
