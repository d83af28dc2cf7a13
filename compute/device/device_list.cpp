// Asks each back end that was built in for its devices, and falls back from those that do not work.
#include "compute/device/device_list.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/device/cpu/cpu_device.h"
#include "compute/device/cuda/cuda_device.h"
#include "compute/device/opencl/opencl_device.h"

namespace warpglass {
namespace {

std::shared_ptr<Device> open_new_device(const DeviceInfo& info) {
#if WARPGLASS_HAS_CUDA
  if (info.backend == Backend::cuda) return open_cuda_device(info);
#endif
#if WARPGLASS_HAS_OPENCL
  if (info.backend == Backend::opencl) return open_opencl_device(info);
#endif
  return open_cpu_device(info);
}

DeviceInfo round_robin(const std::vector<DeviceInfo>& devices, int local_rank) {
  return devices.at(local_rank %
                    std::ranges::count(devices, devices.front().processor, &DeviceInfo::processor));
}

DeviceInfo find_one_device(const std::string& text, std::optional<Backend> backend) {
  const std::string word = lower_case(trimmed(text));
  if (word == "all") return every_device(backend);
  for (const Backend each : all_backends) {
    if (!backend && word.substr(0, word.find(':')) == name_of(each)) backend = each;
  }
  const std::vector<DeviceInfo> devices = backend ? devices_of(*backend) : all_devices();
  // One digit is an index into the list. More digits are part of a name, such as 4060.
  const bool is_index = word.size() == 1 && parse_number(word);
  std::vector<std::string> names;
  for (const DeviceInfo& info : devices) {
    const bool matches = is_index
                             ? info.backend == devices.front().backend && word == std::to_string(info.index)
                             : word == info.id() || word == name_of(info.backend) ||
                                   lower_case(info.name).find(word) != std::string::npos;
    if (matches && !word.empty()) return info;
    names.push_back(formatted("{} ({})", info.id(), info.name));
  }
  throw InputError(formatted("there is no {}{}; choose from {}", excerpt(text),
                             backend ? formatted(" on {}", label_of(*backend)) : "", joined(names)));
}

}  // namespace

DeviceInfo group_of(std::vector<DeviceInfo> members) {
  constexpr std::size_t max_members = 32;
  if (members.size() > max_members)
    throw InputError(formatted("at most {} devices can share a job", max_members));
  std::ranges::stable_sort(members, std::greater(), [](const DeviceInfo& each) {
    return std::pair(each.stated_processor(), each.backend != Backend::opencl);
  });
  DeviceInfo group = members.front();
  group.partners.assign(members.begin() + 1, members.end());
  return group;
}

DeviceInfo every_device(std::optional<Backend> backend) {
  std::vector<DeviceInfo> members;
  for (const DeviceInfo& info : backend ? devices_of(*backend) : all_devices()) {
    if (std::ranges::none_of(members,
                             [&](const DeviceInfo& each) { return each.shares_hardware_with(info); }))
      members.push_back(info);
  }
  return group_of(std::move(members));
}

DeviceInfo find_device(const std::string& text, std::optional<Backend> backend) {
  std::vector<DeviceInfo> members;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find('+', start), text.size());
    if (end > start || members.empty())
      std::ranges::copy(find_one_device(text.substr(start, end - start), backend).members(),
                        std::back_inserter(members));
    start = end + 1;
  }
  return group_of(std::move(members));
}

std::vector<DeviceInfo> devices_of(Backend backend) {
  if (backend == Backend::cpu) return {cpu_info()};
#if WARPGLASS_HAS_CUDA
  if (backend == Backend::cuda) return cuda_devices();
#endif
#if WARPGLASS_HAS_OPENCL
  if (backend == Backend::opencl) return opencl_devices();
#endif
  throw DeviceError(backend, DeviceError::Kind::absent,
                    formatted("{} is not available: this program was built without it. Build it with ./run",
                              label_of(backend)));
}

std::vector<DeviceInfo> all_devices() {
  std::vector<DeviceInfo> devices;
  for (const Backend backend : all_backends) {
    try {
      std::ranges::copy(devices_of(backend), std::back_inserter(devices));
    } catch (const DeviceError&) {
      continue;
    }
  }
  std::ranges::stable_partition(devices, [](const DeviceInfo& info) {
    return info.backend != Backend::opencl || info.processor != Processor::cpu;
  });
  return devices;
}

DeviceInfo next_best_after(const DeviceInfo& failed) {
  const std::vector<DeviceInfo> devices = all_devices();
  // A failed CUDA may list nothing at all.
  auto next = std::ranges::find(devices, failed.members().front());
  next = next == devices.end() ? devices.begin() : next + 1;
  return next != devices.end() && next->processor != Processor::cpu ? *next : cpu_info();
}

std::shared_ptr<Device> open_device(const DeviceInfo& info) {
  static std::mutex mutex;
  static std::map<std::string, std::weak_ptr<Device>> opened;
  const std::scoped_lock lock(mutex);
  std::shared_ptr<Device> device = opened[info.id()].lock();
  if (!device) opened[info.id()] = device = open_new_device(info);
  return device;
}

std::shared_ptr<Device> open_unshared_device(const DeviceInfo& info) { return open_new_device(info); }

std::shared_ptr<Device> open_device(Backend backend) { return open_device(devices_of(backend).front()); }

std::shared_ptr<Device> open_device(const DeviceChoice& choice,
                                    const std::function<void(const DeviceError&)>& passed_over) {
  if (!choice.device.empty()) return open_device(find_device(choice.device, choice.backend));
  if (choice.backend) return open_device(round_robin(devices_of(*choice.backend), choice.local_rank));
  for (const Backend backend : {Backend::cuda, Backend::opencl}) {
    // The first try lists the back end's devices, and each further one takes the next of them.
    std::vector<DeviceInfo> devices;
    do {
      try {
        if (devices.empty()) devices = devices_of(backend);
        const DeviceInfo info = round_robin(devices, choice.local_rank);
        if (info.processor == Processor::cpu) break;
        std::erase(devices, info);
        return open_device(info);
      } catch (const DeviceError& error) {
        if (passed_over && error.kind() != DeviceError::Kind::absent) passed_over(error);
      }
    } while (!devices.empty());
  }
  return open_device(Backend::cpu);
}

}  // namespace warpglass
