// Reads the free memory from /proc, a container's limit and the process's own.
#include "compute/base/host_memory.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

namespace warpglass {
namespace {

/// The number after `key` in a file of "key number" lines. With no key, it is the file's first number.
std::optional<std::size_t> read_count(const char* path, std::string_view key = {}) {
  std::ifstream file(path);
  std::string word;
  while (word != key && file >> word) {
  }
  std::size_t count = 0;
  if (file >> count) return count;
  return std::nullopt;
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

}  // namespace warpglass
