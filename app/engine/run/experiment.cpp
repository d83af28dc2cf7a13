#include "app/engine/run/experiment.h"

#include <algorithm>
#include <utility>

#include "app/engine/run/comparison_run.h"
#include "compute/device/device_list.h"
#include "compute/formula/lookup.h"

namespace warpglass {
namespace {

std::shared_ptr<Device> device_at(CompareSettings::Where where, const std::shared_ptr<Device>& usual) {
  if (where == CompareSettings::Where::same) return usual;
  const auto backend = static_cast<Backend>(static_cast<int>(where) - 1);
  return backend == usual->backend() ? usual : open_device(backend);
}

struct Saved {
  Checkpoint own;
  std::optional<ComparisonRun::Saved> rival;
};

}  // namespace

Experiment::Experiment(const std::shared_ptr<Device>& device, const SimulationType& type, const Setup& setup)
    : type_(&type),
      setup_(setup),
      usual_device_(device),
      device_(device_at(compare_parameters().read(setup.compare).backend_b, device)),
      simulation_(type.create(*device_, setup_of_b(setup))),
      instruments_(type, setup),
      inspector_(*device_, type, setup) {
  if (compare_parameters().read(setup.compare).on) start_rival(setup);
  instruments_.observe(*simulation_);
}

Experiment::~Experiment() = default;

void Experiment::start_rival(const Setup& setup) {
  const CompareSettings settings = compare_parameters().read(setup.compare);
  const std::shared_ptr<Device> device = device_at(settings.backend_a, usual_device_);
  const Setup own = setup_of_a(setup);
  try {
    rival_ = std::make_unique<ComparisonRun>(device, *type_, own, settings.race);
    rival_->expect_b_timed(type_->is_timed(setup));
  } catch (const InputError& error) {
    throw InputError(setup.pinned.contains(error.key()) ? pinned_prefix + error.key() : error.key(),
                     error.what());
  }
  rival_->run().show(fields_);
  const bool is_twin = device == device_ && setup_changes(*type_, setup_of_b(setup_), own).empty();
  if (is_twin && type_->timing == Timing::simulation_time) {
    const Checkpoint present = simulation_->save();
    rival_->run().restore({{Saved{present}, present.bytes}, own});
  }
  rival_->follow(simulation_->progress(), unlimited);
}

void Experiment::expect(const std::vector<std::string>& fields) {
  fields_ = fields;
  if (rival_) rival_->run().show(fields);
}

void Experiment::advance(const Goal& goal) {
  Goal part = goal;
  if (!std::exchange(may_leap_, false) && (!rival_ || !rival_->races()))
    part.position = std::min(goal.position, instruments_.next_sample());
  const auto start = std::chrono::steady_clock::now();
  {
    const BlockShape shape(inspector_.block_shape());
    rival_ ? rival_->advance(*simulation_, part) : simulation_->advance(part);
  }
  inspector_.note(Activity::Kind::kernels, start);
  instruments_.observe(*simulation_);
}

Progress Experiment::progress() const {
  return rival_ ? rival_->progress_with(simulation_->progress()) : simulation_->progress();
}

Snapshot Experiment::snapshot(std::span<const std::string> fields) {
  std::vector<std::string> wanted(fields.begin(), fields.end());
  for (const auto& name : {instruments_.reads_a_field() ? std::optional(instruments_.field()) : std::nullopt,
                           inspector_.field()}) {
    if (name && std::ranges::count(wanted, *name) == 0) wanted.push_back(*name);
  }
  const auto start = std::chrono::steady_clock::now();
  Snapshot snapshot = simulation_->snapshot(wanted);
  for (const DataFile& file : setup_.definitions.files) {
    if (const std::shared_ptr<const Samples> samples = file.reader->last_read(file))
      snapshot.inputs.push_back(samples->report);
  }
  instruments_.add_to(snapshot);
  inspector_.note(Activity::Kind::snapshot, start);
  inspector_.add_to(snapshot, *simulation_);
  if (rival_) rival_->add_to(snapshot, wanted, instruments_);
  return snapshot;
}

void Experiment::update(const Setup& setup) {
  if (!compare_parameters().read(setup.compare).on) {
    rival_.reset();
  } else if (rival_) {
    rival_->run().update(setup_of_a(setup));
  } else {
    start_rival(setup);
  }
  // A solver records its launches to repeat them, so it must hear of a new block shape too.
  if (inspect_parameters().read(setup.inspect).block_shape() != inspector_.block_shape() ||
      with_defaults(type_->parameters, setup.parameters) !=
          with_defaults(type_->parameters, setup_.parameters))
    simulation_->update(setup_of_b(setup));
  inspector_.change(setup);
  setup_ = setup;
  instruments_.change(setup);
  instruments_.observe(*simulation_);
}

void Experiment::use(const ToolUse& use) {
  simulation_->use(use);
  if (rival_) rival_->run().use(use);
}

Checkpoint Experiment::save() const {
  Saved saved{simulation_->save()};
  if (rival_) saved.rival = rival_->save();
  const std::size_t bytes = saved.own.bytes + (saved.rival ? saved.rival->run.checkpoint.bytes : 0);
  return {std::move(saved), bytes};
}

void Experiment::restore(const Checkpoint& checkpoint) {
  const auto& saved = std::any_cast<const Saved&>(checkpoint.state);
  simulation_->restore(saved.own);
  if (rival_ && saved.rival) rival_->restore(*saved.rival);
  instruments_.rewind_to(simulation_->progress().position);
}

}  // namespace warpglass
