// /proc/self/cgroup names the process's group in each hierarchy, and /proc/self/mountinfo says where that
// hierarchy, or a container's part of it, is mounted.
#include "compute/base/cgroup.h"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <iterator>
#include <sstream>
#include <string>

namespace warpglass {
namespace {

bool comma_list_has(const std::string& list, const std::string& item) {
  return ("," + list + ",").find("," + item + ",") != std::string::npos;
}

/// mountinfo writes a space or a backslash as a backslash and three octal digits.
std::string without_octal_escapes(std::string text) {
  for (std::size_t at = 0; (at = text.find('\\', at)) != std::string::npos && at + 4 <= text.size(); ++at) {
    int code = 0;
    std::from_chars(text.data() + at + 1, text.data() + at + 4, code, 8);
    text.replace(at, 4, 1, static_cast<char>(code));
  }
  return text;
}

struct Mount {
  std::filesystem::path top_group;  ///< The group that appears at `point`.
  std::filesystem::path point;
  std::string type;
  std::string options;
};

std::vector<Mount> mounts_in(const std::filesystem::path& mountinfo) {
  std::vector<Mount> mounts;
  std::ifstream file(mountinfo);
  for (std::string line; std::getline(file, line);) {
    std::istringstream stream(line);
    const std::vector<std::string> words{std::istream_iterator<std::string>(stream), {}};
    // A dash ends a varying number of optional fields.
    const auto dash = std::ranges::find(words, "-");
    if (dash - words.begin() >= 6 && words.end() - dash >= 4)
      mounts.push_back({without_octal_escapes(words[3]), without_octal_escapes(words[4]), dash[1], dash[3]});
  }
  return mounts;
}

/// The process's group in the v1 hierarchy that has this controller. No controller stands for v2.
std::optional<std::filesystem::path> own_group(const std::filesystem::path& list,
                                               const std::string& controller) {
  std::ifstream file(list);
  for (std::string id, controllers, group;
       std::getline(file, id, ':') && std::getline(file, controllers, ':') && std::getline(file, group);) {
    if (comma_list_has(controllers, controller)) return group;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::size_t> read_count(const std::filesystem::path& path, std::string_view key) {
  std::ifstream file(path);
  std::string word;
  while (word != key && file >> word) {
  }
  std::size_t count = 0;
  if (file >> count) return count;
  return std::nullopt;
}

Cgroups::Cgroups(const std::filesystem::path& root)
    : memory_groups_(groups_of("memory", root)), cpu_groups_(groups_of("cpu", root)) {}

const Cgroups& Cgroups::of_this_process() {
  // It is never destroyed, since a thread may still ask for memory while the program ends.
  static const auto* const groups = new Cgroups("/");
  return *groups;
}

std::vector<Cgroups::Group> Cgroups::groups_of(const std::string& controller,
                                               const std::filesystem::path& root) {
  // A machine may have both versions, but a controller that v1 has is absent from v2.
  std::optional<std::filesystem::path> own = own_group(root / "proc/self/cgroup", controller);
  const Version version = own ? Version::v1 : Version::v2;
  if (!own) own = own_group(root / "proc/self/cgroup", "");
  if (!own) return {};
  std::vector<Group> groups;
  for (const Mount& mount : mounts_in(root / "proc/self/mountinfo")) {
    const bool has_controller = version == Version::v2
                                    ? mount.type == "cgroup2"
                                    : mount.type == "cgroup" && comma_list_has(mount.options, controller);
    const std::filesystem::path inner = own->lexically_relative(mount.top_group);
    if (!has_controller || inner.empty() || *inner.begin() == "..") continue;
    std::filesystem::path folder = root / mount.point.relative_path();
    groups.push_back({folder, version});
    for (const std::filesystem::path& name : inner) {
      if (name != ".") groups.push_back({folder /= name, version});
    }
  }
  std::ranges::reverse(groups);
  return groups;
}

std::optional<std::size_t> Cgroups::free_bytes() const {
  // Where v2 says "max", v1 has a number near 2^63.
  constexpr std::size_t unlimited = std::size_t{1} << 62U;
  std::size_t least = unlimited;
  for (const Group& group : memory_groups_) {
    const bool is_v1 = group.version == Version::v1;
    const std::filesystem::path statistics = group.folder / "memory.stat";
    std::size_t limit =
        read_count(group.folder / (is_v1 ? "memory.limit_in_bytes" : "memory.max")).value_or(unlimited);
    // In v1, a group also knows the limits of those above it that a container hides.
    if (is_v1 && &group == &memory_groups_.front())
      limit = std::min(limit, read_count(statistics, "hierarchical_memory_limit").value_or(unlimited));
    if (limit >= unlimited) continue;
    const std::size_t used = read_count(statistics, is_v1 ? "total_rss" : "anon").value_or(0) +
                             read_count(statistics, is_v1 ? "total_shmem" : "shmem").value_or(0);
    least = std::min(least, limit - std::min(limit, used));
  }
  return least < unlimited ? std::optional(least) : std::nullopt;
}

std::optional<int> Cgroups::max_cores() const {
  std::optional<int> least;
  for (const Group& group : cpu_groups_) {
    // With no limit, the quota is -1 in v1 and "max" in v2.
    std::int64_t quota_us = 0;
    std::int64_t period_us = 0;
    if (group.version == Version::v1) {
      std::ifstream(group.folder / "cpu.cfs_quota_us") >> quota_us;
      std::ifstream(group.folder / "cpu.cfs_period_us") >> period_us;
    } else {
      std::ifstream(group.folder / "cpu.max") >> quota_us >> period_us;
    }
    if (quota_us <= 0 || period_us <= 0) continue;
    const auto cores = static_cast<int>(std::min<std::int64_t>((quota_us - 1) / period_us + 1, 1 << 20));
    least = std::min(least.value_or(cores), cores);
  }
  return least;
}

}  // namespace warpglass
