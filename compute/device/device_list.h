// Which devices this machine has, and which to use.
#pragma once

#include <optional>
#include <vector>

#include "compute/device/device.h"

namespace warpglass {

/// Lists a back end's devices, with the best first. Throws DeviceError, with the remedy, if it has none.
std::vector<DeviceInfo> devices_of(Backend backend);

/// Lists every device in order of preference: CUDA, OpenCL's GPUs, the CPU, and last OpenCL on a CPU, which
/// is slower.
std::vector<DeviceInfo> all_devices();

/// The device to try when this one has failed. The CPU is the last resort, and is followed by itself.
DeviceInfo next_best_after(const DeviceInfo& failed);

/// Makes a group of one or more devices. The fastest kind of processor comes first, and otherwise the order
/// stays. Throws InputError if they are too many.
DeviceInfo group_of(std::vector<DeviceInfo> members);
/// The group of every GPU and the CPU, each through its best back end, or else through the one that is given.
DeviceInfo every_device(std::optional<Backend> backend = {});

/// Finds a device by its id, its back end's name, its index, or part of its name. Several of those with +
/// between them are a group, and so is "all". Throws InputError if none matches, and DeviceError if the back
/// end is missing.
DeviceInfo find_device(const std::string& text, std::optional<Backend> backend = {});

/// A device that is already open is shared. Throws DeviceError.
std::shared_ptr<Device> open_device(const DeviceInfo& info);
std::shared_ptr<Device> open_device(Backend backend);
/// Opens the device again, with queues of its own, for use by another thread.
std::shared_ptr<Device> open_unshared_device(const DeviceInfo& info);

struct DeviceChoice {
  std::optional<Backend> backend;  ///< If this is empty, the best back end that works is taken.
  std::string device;              ///< Text for find_device. If it is empty, the best device is taken.
  int local_rank = 0;              ///< This process's rank on its machine. Ranks take the best GPUs in turn.
};

/// A back end or device that is asked for by name is never replaced by another. Otherwise `passed_over` is
/// called for each better one that is installed but does not work.
std::shared_ptr<Device> open_device(const DeviceChoice& choice,
                                    const std::function<void(const DeviceError&)>& passed_over = {});

}  // namespace warpglass
