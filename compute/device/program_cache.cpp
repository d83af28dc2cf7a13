// The cache on disk: a file for each binary, named by the hash of its key.
#include "compute/device/program_cache.h"

#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/served_folder.h"

namespace warpglass {
namespace {

namespace fs = std::filesystem;

fs::path cache_folder() {
  for (const auto& [variable, subfolder] : {std::pair("XDG_CACHE_HOME", "."), std::pair("HOME", ".cache")}) {
    const char* base = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): nothing sets it.
    if (base != nullptr && *base == '/') return fs::path(base) / subfolder / "warpglass/programs";
  }
  return {};
}

std::string hash_of(std::string_view bytes) {
  return formatted("{:016x}", std::hash<std::string_view>()(bytes));
}

/// Every formula that is typed makes a program, so the least recently used ones must go.
void evict_oldest() {
  constexpr std::size_t max_files = 200;
  std::multimap<fs::file_time_type, fs::path> oldest_first;
  for (const fs::directory_entry& entry : fs::directory_iterator(cache_folder()))
    oldest_first.emplace(entry.last_write_time(), entry.path());
  for (; oldest_first.size() > max_files; oldest_first.erase(oldest_first.begin()))
    fs::remove(oldest_first.begin()->second);
}

}  // namespace

// Each file holds the hash of its binary, followed by the binary.

std::string load_cached_binary(std::string_view key) {
  if (cache_folder().empty()) return "";
  const fs::path path = cache_folder() / hash_of(key);
  std::ostringstream file;
  file << std::ifstream(path, std::ios::binary).rdbuf();
  const std::string_view bytes = file.view();
  const std::string_view binary = bytes.substr(std::min(bytes.size(), hash_of("").size()));
  if (!bytes.starts_with(hash_of(binary))) return "";
  std::error_code ignored;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
  return std::string(binary);
}

void save_cached_binary(std::string_view key, std::string_view binary) {
  if (cache_folder().empty()) return;
  try {
    const OwnFileAccess own_file;
    fs::create_directories(cache_folder());
    write_file(cache_folder() / hash_of(key), {hash_of(binary), binary});
    evict_oldest();
  } catch (const std::runtime_error&) {
    return;
  }
}

}  // namespace warpglass
