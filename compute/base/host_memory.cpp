// Reads the free memory from /proc, the limits of a container or a job, and the process's own.
#include "compute/base/host_memory.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

#include "compute/base/cgroup.h"

namespace warpglass {

std::size_t free_host_bytes() {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const auto physical = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * page;
  std::size_t free = read_count("/proc/meminfo", "MemAvailable:").value_or(physical / 1024) * 1024;
  free = std::min(free, Cgroups::of_this_process().free_bytes().value_or(free));
  if (rlimit address_space{}; getrlimit(RLIMIT_AS, &address_space) == 0) {
    const std::size_t limit = address_space.rlim_cur;
    free = std::min(free, limit - std::min(limit, read_count("/proc/self/statm").value_or(0) * page));
  }
  return free;
}

}  // namespace warpglass
