// Decides which changes of a set-up the simulation must hear of.
#include "app/engine/run/simulation_instance.h"

#include "app/scene/experiment_settings.h"
#include "compute/device/launch_log.h"
#include "compute/formula/lookup.h"

namespace warpglass {
namespace {

std::optional<Size> block_shape_of(const Setup& setup) {
  return inspect_parameters().read(setup.inspect).block_shape();
}

}  // namespace

SimulationInstance::SimulationInstance(std::shared_ptr<Device> device, const SimulationType& type,
                                       Setup setup)
    : device_(std::move(device)),
      type_(&type),
      setup_(std::move(setup)),
      block_shape_(block_shape_of(setup_)),
      simulation_(type.create(*device_, setup_of_b(setup_))) {}

void SimulationInstance::advance(const Goal& goal) {
  const BlockShape shape(block_shape_);
  simulation_->advance(goal);
}

Snapshot SimulationInstance::snapshot(std::span<const std::string> fields) {
  Snapshot snapshot = simulation_->snapshot(fields);
  if (snapshot.devices.empty() && !device_->info().partners.empty()) {
    for (const DeviceInfo& member : device_->info().members())
      snapshot.devices.push_back({member, snapshot.devices.empty() ? 1.0 : 0.0});
    snapshot.notes.push_back("This run cannot be shared among devices, so it uses only " + device_->name() +
                             ".");
  }
  for (const DataFile& file : setup_.definitions.files) {
    if (const std::shared_ptr<const Samples> samples = file.reader->last_read(file))
      snapshot.inputs.push_back(samples->report);
  }
  return snapshot;
}

void SimulationInstance::update(const Setup& setup) {
  const std::optional<Size> block_shape = block_shape_of(setup);
  // A solver records its launches to repeat them, so it must hear of a new block shape too.
  if (block_shape != block_shape_ || setup.definitions != setup_.definitions ||
      setup.reloads != setup_.reloads || setup.viewpoint != setup_.viewpoint ||
      with_defaults(type_->parameters, setup.parameters) !=
          with_defaults(type_->parameters, setup_.parameters))
    simulation_->update(setup_of_b(setup));
  setup_ = setup;
  block_shape_ = block_shape;
}

}  // namespace warpglass
