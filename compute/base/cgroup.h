// The limits that a container or a cluster's scheduler sets on a process, through cgroup v1 or v2.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass {

/// A limit on any group from the process's own up to the root applies to it. Slurm, for one, limits the job,
/// and runs each task some levels below that.
class Cgroups {
 public:
  /// Finds the process's groups. `root` stands for "/", so that a test can make up a machine.
  explicit Cgroups(const std::filesystem::path& root);
  static const Cgroups& of_this_process();

  /// The least room that is left under any memory limit. Cached files count as room, since the kernel drops
  /// them when it must.
  [[nodiscard]] std::optional<std::size_t> free_bytes() const;
  /// The least quota of processor time, in cores, rounded up.
  [[nodiscard]] std::optional<int> max_cores() const;

 private:
  enum class Version : std::uint8_t { v1, v2 };
  struct Group {
    std::filesystem::path folder;
    Version version;
  };

  /// The process's own group for that controller, and then each one above it that is mounted.
  static std::vector<Group> groups_of(const std::string& controller, const std::filesystem::path& root);

  std::vector<Group> memory_groups_;
  std::vector<Group> cpu_groups_;
};

/// The number after `key` in one of the kernel's files of "key number" lines. With no key, it is the file's
/// first number.
std::optional<std::size_t> read_count(const std::filesystem::path& path, std::string_view key = {});

}  // namespace warpglass
