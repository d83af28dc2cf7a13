// Passes every call on to the simulation, and makes a new one without the first device if that has failed.
#include "compute/core/sharing/shared_run.h"

#include "compute/base/format.h"
#include "compute/base/interruption.h"
#include "compute/device/device_list.h"

namespace warpglass {
namespace {

/// The device with all the others as its partners, or else with itself.
DeviceInfo with_all_others(const DeviceInfo& own) {
  std::vector<DeviceInfo> members = every_device().members();
  std::erase_if(members, [&](const DeviceInfo& each) { return each.shares_hardware_with(own); });
  if (members.empty()) members.push_back(own);
  members.insert(members.begin(), own);
  return group_of(std::move(members));
}

class SharedRun final : public Simulation {
 public:
  SharedRun(std::shared_ptr<Device> device, Setup setup, SimulationFactory create)
      : device_(std::move(device)), setup_(std::move(setup)), create_(std::move(create)) {
    try {
      simulation_ = create_(*device_, setup_);
    } catch (const DeviceError& error) {
      drop_first_device(error);
    }
  }

  void advance(const Goal& goal) override {
    try {
      simulation_->advance(goal);
    } catch (const DeviceError& error) {
      drop_first_device(error);
    }
  }

  [[nodiscard]] Progress progress() const override { return simulation_->progress(); }

  Snapshot snapshot(std::span<const std::string> fields) override {
    try {
      return with_devices(simulation_->snapshot(fields));
    } catch (const DeviceError& error) {
      const Goal reached{.position = progress().position};
      drop_first_device(error);
      catch_up_with(reached);
      return snapshot(fields);
    }
  }

  void update(const Setup& setup) override {
    simulation_->update(setup);
    setup_ = setup;
  }
  void use(const ToolUse& use) override { simulation_->use(use); }

  [[nodiscard]] Checkpoint save() const override {
    const Checkpoint own = simulation_->save();
    return {Saved{own, failures_.size(), progress().position}, own.bytes};
  }

  /// What was saved on a device that has since failed is computed again.
  void restore(const Checkpoint& checkpoint) override {
    const auto& saved = std::any_cast<const Saved&>(checkpoint.state);
    if (saved.failures == failures_.size()) return simulation_->restore(saved.checkpoint);
    simulation_ = create_(*device_, setup_);
    catch_up_with({.position = saved.position});
  }

 private:
  struct Saved {
    Checkpoint checkpoint;
    std::size_t failures;
    double position;
  };
  struct Failure {
    DeviceInfo device;
    std::string cause;
  };

  /// Rethrows the error if no device is left.
  void drop_first_device(const DeviceError& error) {
    const DeviceInfo group = device_->info();
    if (group.partners.empty()) throw DeviceError(error);
    failures_.push_back({group.members().front(), error.what()});
    std::vector<DeviceInfo> rest = group.partners;
    while (true) {
      try {
        const std::shared_ptr<Device> next = open_unshared_device(group_of(rest));
        simulation_ = create_(*next, setup_);
        device_ = next;
        return;
      } catch (const DeviceError& next_error) {
        if (rest.size() == 1) throw;
        failures_.push_back({rest.front(), next_error.what()});
        rest.erase(rest.begin());
      }
    }
  }

  void catch_up_with(const Goal& goal) {
    for (; !goal.reached_by(progress()); throw_if_cancelled()) advance(goal);
  }

  [[nodiscard]] Snapshot with_devices(Snapshot snapshot) const {
    if (snapshot.diagram(devices_plot.name) == nullptr) {
      for (const Quantity& plot : {devices_plot, pieces_plot})
        snapshot.absent[plot.name] =
            device_->info().partners.empty()
                ? "One device does all of this job. Turn on \"Use all devices\", or start with --device all."
                : "This kind of run is not shared among devices.";
    }
    if (snapshot.devices.empty() && !failures_.empty())
      snapshot.devices = {{device_->info().members().front(), 1}};
    for (const auto& [device, cause] : failures_) {
      snapshot.devices.push_back({device, 0});
      snapshot.notes.push_back(
          formatted("{} failed, so the other devices do its pieces: {}", device.id(), cause));
    }
    return snapshot;
  }

  std::shared_ptr<Device> device_;
  Setup setup_;
  SimulationFactory create_;
  std::unique_ptr<Simulation> simulation_;
  std::vector<Failure> failures_;
};

}  // namespace

std::unique_ptr<Simulation> create_shared(Device& device, const Setup& setup, const SharingSettings& settings,
                                          SimulationFactory create) {
  const bool adds_devices = settings.all_devices && device.info().partners.empty();
  return std::make_unique<SharedRun>(
      adds_devices ? open_unshared_device(with_all_others(device.info())) : device.shared_from_this(), setup,
      std::move(create));
}

}  // namespace warpglass
