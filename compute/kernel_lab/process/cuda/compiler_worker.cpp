// The worker's side of compiling: NVRTC, with limits on its memory and on the files that it can read.
#include <sys/resource.h>

#include <algorithm>
#include <filesystem>

#include "compute/kernel_lab/process/requests.h"

#include "compute/base/path_filter.h"

namespace warpglass::kernel_lab {
namespace {

/// It allocates nothing, since a signal handler calls it.
bool stays_within(std::string_view path, std::string_view folder) {
  if (!path.starts_with(folder) || (path.size() > folder.size() && path[folder.size()] != '/')) return false;
  int depth = 0;
  for (path.remove_prefix(folder.size()); !path.empty() && depth >= 0;) {
    const std::string_view part = path.substr(1, path.find('/', 1) - 1);
    depth += part == ".." ? -1 : (part.empty() || part == "." ? 0 : 1);
    path.remove_prefix(part.size() + 1);
  }
  return depth >= 0;
}

/// Macros can spell an #include in too many ways to check the text, so the compiler's system calls are
/// checked.
void confine_files_to(std::vector<std::string> folders) {
  static std::vector<std::string> allowed;
  allowed = std::move(folders);
  filter_paths(FilteredCalls::opening_and_asking, [](const char* path) {
    return std::ranges::any_of(allowed,
                               [path](const std::string& folder) { return stays_within(path, folder); });
  });
}

/// Returns the folder of CUDA's headers.
std::string confine_compiler(const std::string& scratch_folder) {
  constexpr rlimit memory{3'000'000'000, 3'000'000'000};
  constexpr rlimit no_core_file{0, 0};
  setrlimit(RLIMIT_DATA, &memory);
  setrlimit(RLIMIT_CORE, &no_core_file);
  setenv("TMPDIR", scratch_folder.c_str(), 1);  // NOLINT(concurrency-mt-unsafe): a worker has one thread.
  // NVRTC opens a second library when it first compiles, so that must happen before the doors close.
  run_nvrtc({{{"empty.cu", ""}}, {"--no-cache"}});
  const std::string headers = nvrtc_header_folder();
  confine_files_to({headers, scratch_folder});
  return headers;
}

/// Each set of headers and options gets a file of some 40 MB.
void limit_precompiled_headers(const std::string& folder) {
  constexpr int max_files = 4;
  const std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(folder), {});
  if (files.size() <= max_files) return;
  for (const std::filesystem::path& file : files) std::filesystem::remove(file);
}

}  // namespace

Message answer_compiler_request(Message& arguments, const std::string& scratch_folder) {
  static const std::string headers = confine_compiler(scratch_folder);
  auto job = arguments.take<NvrtcJob>();
  job.options.insert(job.options.end(), {"--no-cache", "-I" + headers, "-I" + headers + "/cccl"});
  if (arguments.take<bool>()) {
    limit_precompiled_headers(scratch_folder);
    job.options.insert(job.options.end(), {"--pch", "--pch-messages=false", "--pch-dir=" + scratch_folder});
  }
  return Message::of(run_nvrtc(job));
}

}  // namespace warpglass::kernel_lab
