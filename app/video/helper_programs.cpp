// This file is compiled apart, since it is the only C++ that differs between a checkout's build and a
// package's.
#include "app/video/helper_programs.h"

#include <unistd.h>

#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

namespace warpglass {

std::optional<std::filesystem::path> find_helper_program(std::string_view name) {
  std::error_code ignored;
  std::vector<std::filesystem::path> folders{
      WARPGLASS_TOOLS, std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path()};
  const char* path = std::getenv("PATH");  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  std::istringstream listed(path != nullptr ? path : "");
  for (std::string folder; std::getline(listed, folder, ':');) folders.emplace_back(folder);
  for (const std::filesystem::path& folder : folders) {
    if (!folder.empty() && is_program(folder / name)) return folder / name;
  }
  return std::nullopt;
}

bool is_program(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

}  // namespace warpglass
