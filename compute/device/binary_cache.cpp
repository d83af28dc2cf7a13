#include "compute/device/binary_cache.h"

#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

#include "compute/base/files.h"
#include "compute/base/format.h"

namespace warpglass {
namespace {

namespace fs = std::filesystem;

fs::path folder() {
  for (const auto& [variable, below] : {std::pair("XDG_CACHE_HOME", "."), std::pair("HOME", ".cache")}) {
    const char* base = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): nothing sets it.
    if (base != nullptr && *base == '/') return fs::path(base) / below / "warpglass/programs";
  }
  return {};
}

std::string hash_of(std::string_view bytes) {
  return formatted("{:016x}", std::hash<std::string_view>()(bytes));
}

/// Every formula that is typed makes a program, so the least lately used must go.
void thin_out() {
  constexpr std::size_t max_files = 200;
  std::multimap<fs::file_time_type, fs::path> oldest_first;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder()))
    oldest_first.emplace(entry.last_write_time(), entry.path());
  for (; oldest_first.size() > max_files; oldest_first.erase(oldest_first.begin()))
    fs::remove(oldest_first.begin()->second);
}

}  // namespace

// A file is the binary's hash, and then the binary.

std::string find_binary(std::string_view recipe) {
  if (folder().empty()) return "";
  const fs::path path = folder() / hash_of(recipe);
  std::ostringstream file;
  file << std::ifstream(path, std::ios::binary).rdbuf();
  const std::string_view bytes = file.view();
  const std::string_view binary = bytes.substr(std::min(bytes.size(), hash_of("").size()));
  if (!bytes.starts_with(hash_of(binary))) return "";
  std::error_code ignored;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
  return std::string(binary);
}

void keep_binary(std::string_view recipe, std::string_view binary) {
  if (folder().empty()) return;
  try {
    fs::create_directories(folder());
    write_file(folder() / hash_of(recipe), {hash_of(binary), binary});
    thin_out();
  } catch (const std::runtime_error&) {
    return;
  }
}

}  // namespace warpglass
