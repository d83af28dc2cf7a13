#include "compute/device/device.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <format>
#include <fstream>

#include "compute/core/error.h"
#include "compute/core/text.h"

namespace warpglass {
namespace {

/// The number after `key` in a file of "key number" lines; with no key, the file's first number.
std::optional<std::size_t> read_count(const char* path, std::string_view key = {}) {
  std::ifstream file(path);
  std::string word;
  while (word != key && file >> word) {
  }
  std::size_t count = 0;
  if (file >> count) return count;
  return std::nullopt;
}

void require(double needed, std::size_t free, const std::string& where) {
  if (needed <= static_cast<double>(free)) return;
  throw InputError(std::format("this size needs {}B of memory, but {} has {}B free; choose a smaller one",
                               si_text(needed), where, si_text(static_cast<double>(free))));
}

}  // namespace

std::size_t free_host_bytes() {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const auto physical = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * page;
  std::size_t free = read_count("/proc/meminfo", "MemAvailable:").value_or(physical / 1024) * 1024;
  const auto limit_to = [&free](std::size_t limit, std::size_t used) {
    free = std::min(free, limit - std::min(limit, used));
  };
  if (const auto container = read_count("/sys/fs/cgroup/memory.max")) {
    limit_to(*container, read_count("/sys/fs/cgroup/memory.stat", "anon").value_or(0));
  }
  if (rlimit address_space{}; getrlimit(RLIMIT_AS, &address_space) == 0) {
    limit_to(address_space.rlim_cur, read_count("/proc/self/statm").value_or(0) * page);
  }
  return free;
}

void Device::require_memory(double device_bytes, double host_bytes) const {
  if (backend() != Backend::cpu) require(device_bytes, free_bytes(), name());
  if (processor() != Processor::discrete_gpu) host_bytes += device_bytes;
  require(host_bytes, free_host_bytes(), "this computer");
}

double Device::most_work_in_launch() const {
  // A tenth of a second or two, on the slowest of each kind.
  return processor() == Processor::discrete_gpu ? 2e10 : 1e9;
}

}  // namespace warpglass
