// Which devices this machine has, and which to use.
#pragma once

#include <optional>
#include <vector>

#include "compute/device/device.h"

namespace warpglass {

/// The best first. Throws DeviceError, with the remedy, if the back end has none.
std::vector<DeviceInfo> devices_of(Backend backend);

/// In order of preference: CUDA, OpenCL's GPUs, the CPU, and last OpenCL on a CPU, which is slower.
std::vector<DeviceInfo> all_devices();

/// What to try when this one has failed. The CPU is the last resort, and has no other.
DeviceInfo next_best_after(const DeviceInfo& failed);

/// By an id, a back end's name, a number, or part of a name. Throws InputError if none matches, and
/// DeviceError if the back end is missing.
DeviceInfo find_device(const std::string& text, std::optional<Backend> backend = {});

/// A device that is already open is shared. Throws DeviceError.
std::shared_ptr<Device> open_device(const DeviceInfo& info);
std::shared_ptr<Device> open_device(Backend backend);
/// With queues of its own, for another thread.
std::shared_ptr<Device> open_unshared_device(const DeviceInfo& info);

struct DeviceChoice {
  std::optional<Backend> backend;  ///< Nothing: the best that works.
  std::string device;              ///< As for find_device. Empty: the best.
  int turn = 0;                    ///< Processes that share a machine take its best GPUs in turn.
};

/// What is asked for by name is never replaced. Otherwise `passed_over` hears of each better back end that
/// is installed but does not work.
std::shared_ptr<Device> open_device(const DeviceChoice& choice,
                                    const std::function<void(const DeviceError&)>& passed_over = {});

}  // namespace warpglass
