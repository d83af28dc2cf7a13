// The workbench's choice of a device, and what it does when one fails.
#include "app/engine/session/session.h"
#include "compute/device/device_list.h"

namespace warpglass {

void Session::on(const command::UseDevice& use) {
  const DeviceInfo device = find_device(use.id);
  if (device.processor != Processor::cpu) last_gpu_ = device;
  if (app_state_.stated.compares()) {
    if (device.backend != state_.device.backend && device != devices_of(device.backend).front())
      throw InputError("A comparison takes another back end's first device. End it, to choose this one.");
    on(command::Set{{{"compare.backend_b", std::string(name_of(device.backend))}}});
    if (device.backend != state_.device.backend) return;
  }
  if (device == state_.device) return;
  state_.device = device;
  app_state_.notice.reset();
  playing_ = playing_ || failed_;
  submit({.state = state_, .names_device = true}, true);
}

void Session::on(const command::SwitchGpuAndCpu& /*toggle*/) {
  if (app_state_.device.processor != Processor::cpu) {
    last_gpu_ = app_state_.device;
    return on(command::UseDevice{"cpu"});
  }
  const DeviceInfo gpu = last_gpu_ ? *last_gpu_ : all_devices().front();
  if (gpu.processor == Processor::cpu)
    throw RunError("There is no GPU to switch to. `warpglass doctor` says what is missing.");
  on(command::UseDevice{gpu.id()});
}

/// From the runner, or from a frame that could not fetch a field: often from both.
void Session::on(const DeviceError& fault) {
  if (!attempts_.empty()) return;
  bool is_compared = false;
  for (const char* key : {"compare.backend_a", "compare.backend_b"}) {
    if (state_.scene.get(key) != Value(std::string(name_of(fault.backend())))) continue;
    state_.scene.set(key, "same");
    is_compared = true;
  }
  if (move_on({state_}, fault) || !is_compared) return;
  submit({.state = state_, .after_fault = fault.what()}, true);
}

bool Session::move_on(Attempt attempt, const DeviceError& fault) {
  if (fault.backend() != attempt.state.device.backend) return false;
  attempt.state.device = next_best_after(attempt.state.device);
  if (attempt.after_fault.empty()) attempt.after_fault = fault.what();
  if (!attempt.opens) state_.device = attempt.state.device;
  last_gpu_.reset();
  submit(std::move(attempt), true);
  return true;
}

}  // namespace warpglass
