// Passes each call on to the simulation, or to both sides of a comparison, and samples measurements between
// batches.
#include "app/engine/run/experiment.h"

#include <algorithm>
#include <utility>

#include "compute/base/text.h"
#include "compute/device/device_list.h"

namespace warpglass {
namespace {

/// The name of the usual device's own back end stands for that device, by itself.
std::shared_ptr<Device> device_at(const std::string& key, const std::string& name,
                                  const std::shared_ptr<Device>& usual) {
  if (lower_case(name) == "same") return usual;
  const DeviceInfo info = lower_case(name) == name_of(usual->backend())
                              ? usual->info().members().front()
                              : with_error_key(key, [&] { return find_device(name); });
  return info == usual->info() ? usual : open_device(info);
}

struct SavedExperiment {
  Checkpoint b;
  std::optional<ComparisonRun::Saved> comparison;
};

}  // namespace

Experiment::Experiment(const std::shared_ptr<Device>& device, const SimulationType& type, const Setup& setup)
    : usual_device_(device),
      b_(std::make_shared<SimulationInstance>(
          device_at("compare.backend_b", compare_parameters().read(setup.compare).backend_b, device), type,
          setup)),
      measurements_(type, setup),
      inspector_(b_->device(), type, setup) {
  if (compare_parameters().read(setup.compare).on) start_comparison(setup);
  measurements_.observe(*b_);
}

void Experiment::start_comparison(const Setup& setup) {
  comparison_ = std::make_unique<ComparisonRun>(
      device_at("compare.backend_a", compare_parameters().read(setup.compare).backend_a, usual_device_), b_,
      setup, fields_);
}

void Experiment::expect(const std::vector<std::string>& fields) {
  fields_ = fields;
  if (comparison_) comparison_->show(fields);
}

void Experiment::advance(const Goal& goal) {
  Goal part = goal;
  if (!std::exchange(may_jump_, false) && (!comparison_ || !comparison_->races()))
    part.position = std::min(goal.position, measurements_.next_sample());
  const auto start = std::chrono::steady_clock::now();
  comparison_ ? comparison_->advance(part) : b_->advance(part);
  inspector_.note(Activity::Kind::kernels, start);
  measurements_.observe(*b_);
}

Progress Experiment::progress() const { return comparison_ ? comparison_->progress() : b_->progress(); }

Snapshot Experiment::snapshot(std::span<const std::string> fields) {
  std::vector<std::string> wanted(fields.begin(), fields.end());
  for (const auto& name :
       {measurements_.reads_a_field() ? std::optional(measurements_.field()) : std::nullopt,
        inspector_.field()}) {
    if (name && std::ranges::count(wanted, *name) == 0) wanted.push_back(*name);
  }
  const auto start = std::chrono::steady_clock::now();
  Snapshot snapshot = b_->snapshot(wanted);
  measurements_.add_to(snapshot);
  inspector_.note(Activity::Kind::snapshot, start);
  inspector_.add_to(snapshot, *b_);
  if (comparison_) comparison_->add_to(snapshot, wanted, measurements_);
  return snapshot;
}

void Experiment::update(const Setup& setup) {
  // This comes first, so that a new A copies B as it was before the change.
  if (!compare_parameters().read(setup.compare).on) {
    comparison_.reset();
  } else if (comparison_) {
    comparison_->update_a(setup);
  } else {
    start_comparison(setup);
  }
  b_->update(setup);
  inspector_.change(setup);
  measurements_.change(setup);
  measurements_.observe(*b_);
}

void Experiment::use(const ToolUse& use) {
  b_->use(use);
  if (comparison_) comparison_->use_on_a(use);
}

Checkpoint Experiment::save() const {
  SavedExperiment saved{b_->save()};
  if (comparison_) saved.comparison = comparison_->save();
  const std::size_t bytes = saved.b.bytes + (saved.comparison ? saved.comparison->a.bytes : 0);
  return {std::move(saved), bytes};
}

void Experiment::restore(const Checkpoint& checkpoint) {
  const auto& saved = std::any_cast<const SavedExperiment&>(checkpoint.state);
  b_->restore(saved.b);
  if (comparison_ && saved.comparison) comparison_->restore(*saved.comparison);
  measurements_.rewind_to(b_->progress().position);
}

}  // namespace warpglass
