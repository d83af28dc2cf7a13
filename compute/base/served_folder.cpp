// Follows a path's links, and compares what it leads to with the served folder.
#include "compute/base/served_folder.h"

#include <algorithm>
#include <future>

#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/interruption.h"
#include "compute/base/path_filter.h"

namespace warpglass {
namespace {

std::filesystem::path the_served_folder;
std::filesystem::path the_own_scene;
thread_local int own_file_scopes = 0;

}  // namespace

void serve_folder(const std::filesystem::path& folder, const std::filesystem::path& own_scene) {
  if (std::error_code ignored; !std::filesystem::is_directory(folder, ignored))
    throw InputError("there is no folder " + folder.string());
  the_served_folder = std::filesystem::canonical(folder);
  the_own_scene = own_scene;
}

const std::filesystem::path& served_folder() { return the_served_folder; }

bool is_allowed_file(const std::filesystem::path& path) {
  if (the_served_folder.empty() || own_file_scopes > 0) return true;
  // The system would stop reading the name at a null, and so open another file than was checked.
  if (path.empty() || path.native().find('\0') != std::string::npos) return false;
  if (path == the_own_scene) return true;
  const std::filesystem::path relative = link_target(path).lexically_relative(the_served_folder);
  std::filesystem::path reached = the_served_folder;
  for (const std::filesystem::path& part : relative) {
    if (part != "." && part.native().starts_with('.')) return false;
    reached /= part;
    // A link that is left leads to something that does not exist yet, which writing would create.
    if (std::error_code ignored; std::filesystem::is_symlink(reached, ignored)) return false;
  }
  return !relative.empty();
}

void require_allowed_file(const std::filesystem::path& path) {
  if (is_allowed_file(path)) return;
  throw InputError(formatted("{} is outside the served folder, {}, or is hidden. Only --folder changes that",
                             path.string(), the_served_folder.string()));
}

void run_confined(const std::vector<std::filesystem::path>& library_folders,
                  const std::function<void()>& work) {
  if (the_served_folder.empty()) return work();
  static const std::vector<std::string> prefixes = [&] {
    std::vector<std::string> all{"/usr/lib", "/usr/share/", "/lib", "/etc/ld.so.cache"};
    for (const std::filesystem::path& folder : library_folders) all.push_back(link_target(folder) / "");
    return all;
  }();
  std::atomic<bool> is_unwanted = false;
  std::future<void> outcome = std::async(std::launch::async, [&] {
    filter_paths(FilteredCalls::opening, [](const char* path) {
      // malloc itself reads files there, so these must be refused before anything is allocated.
      if (std::string_view(path).starts_with("/proc/") || std::string_view(path).starts_with("/sys/"))
        return false;
      const std::string target = link_target(path);
      return is_allowed_file(path) || std::ranges::any_of(prefixes, [&](const std::string& start) {
               return target.starts_with(start);
             });
    });
    const Interruptible interruptible([&] { return is_unwanted.load(); });
    work();
  });
  try {
    while (outcome.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready) throw_if_cancelled();
  } catch (const Interrupted&) {
    is_unwanted = true;
    outcome.wait();
    throw;
  }
  outcome.get();
}

OwnFileAccess::OwnFileAccess() { ++own_file_scopes; }
OwnFileAccess::~OwnFileAccess() { --own_file_scopes; }

}  // namespace warpglass
