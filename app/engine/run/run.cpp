// Keeps a run's history in step with its edits, clicks and rewinds.
#include "app/engine/run/run.h"

#include <algorithm>
#include <atomic>
#include <utility>

namespace warpglass {

History::History(Setup setup) : first(std::move(setup)) {
  static std::atomic<int> runs = 0;
  run = ++runs;
}

Run::Run(std::shared_ptr<Device> device, const SimulationType& type, Setup setup)
    : device_(std::move(device)),
      type_(&type),
      setup_(std::move(setup)),
      experiment_(device_, type, setup_),
      stepper_(experiment_, *device_, type, setup_),
      history_(setup_) {}

bool Run::update(const Setup& setup) {
  if (setup == setup_) return true;
  if (needs_restart(*type_, setup_, setup)) return false;
  experiment_.update(setup);
  if (Values changes = setup_changes(*type_, setup_, setup); !changes.empty())
    record({progress().position, std::move(changes)});
  setup_ = setup;
  stepper_.forget_present();
  return true;
}

void Run::use(const ToolUse& use) {
  experiment_.use(use);
  record({progress().position, {}, use});
  stepper_.forget_snapshots();
}

void Run::record(RunEdit edit) {
  history_.edits.push_back(std::move(edit));
  undone_.clear();
}

void Run::restore(const Saved& saved) {
  // What the user is measuring and inspecting does not go back.
  Setup then = saved.setup;
  then.measure = setup_.measure;
  then.inspect = setup_.inspect;
  then.viewpoint = setup_.viewpoint;
  for (const Parameter& each : type_->parameters) {
    if (!each.is_view) continue;
    then.parameters.erase(each.name);
    if (setup_.parameters.contains(each.name)) then.parameters[each.name] = setup_.parameters.at(each.name);
  }
  experiment_.update(then);
  experiment_.restore(saved.checkpoint);
  std::vector<RunEdit> edits = std::move(history_.edits);
  edits.insert(edits.end(), undone_.begin(), undone_.end());
  const auto end = edits.begin() + static_cast<std::ptrdiff_t>(std::min(saved.edits, edits.size()));
  history_ = History(history_.first);
  history_.edits.assign(edits.begin(), end);
  undone_.assign(end, edits.end());
  shared_history_.reset();
  setup_ = std::move(then);
  restored_position_ = saved.position;
  stepper_.forget_steps();
}

std::shared_ptr<const History> Run::history() {
  if (!shared_history_ || shared_history_->edits.size() != history_.edits.size())
    shared_history_ = std::make_shared<const History>(history_);
  return shared_history_;
}

void Run::show(const std::vector<std::string>& fields) {
  stepper_.show(fields);
  experiment_.expect(fields);
}

void Run::advance(const Goal& goal) {
  stepper_.advance(goal);
  undone_.clear();
}

void Run::step_slowly(double end_time) {
  stepper_.step_slowly(end_time);
  undone_.clear();
}

bool Run::reach(double position, double shown, double end_time, Seconds budget) {
  undone_.clear();
  return stepper_.reach(position, shown, end_time, budget);
}

}  // namespace warpglass
