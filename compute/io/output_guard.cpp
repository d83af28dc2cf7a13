// Decides whether a file may be replaced, locks an output with flock, and clears up after killed runs.
#include "compute/io/output_guard.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/served_folder.h"

namespace warpglass {
namespace {

using Path = std::filesystem::path;

/// The permission bits are checked too, since the system lets root write anything.
bool is_read_only(const Path& file) {
  std::error_code ignored;
  using enum std::filesystem::perms;
  return access(file.c_str(), W_OK) != 0 || (std::filesystem::status(file, ignored).permissions() &
                                             (owner_write | group_write | others_write)) == none;
}

/// The name of the output that this file is a draft of, or empty if it is no draft. A draft is
/// NAME.XXXXXXXX.part, in hexadecimal, and a video's is NAME.PROCESS.PURPOSE.part.
std::string_view output_of_draft(std::string_view name) {
  if (!name.ends_with(".part")) return {};
  name.remove_suffix(std::string_view(".part").size());
  const bool has_purpose =
      name.ends_with(".frames") || name.ends_with(".whole") || name.ends_with(".palette");
  if (has_purpose) name = name.substr(0, name.rfind('.'));
  const std::size_t dot = name.find_last_not_of("0123456789abcdef");
  const std::size_t digits = name.size() - dot - 1;
  return dot != std::string_view::npos && name[dot] == '.' && (has_purpose ? digits > 0 : digits == 8)
             ? name.substr(0, dot)
             : std::string_view();
}

}  // namespace

const Path* OutputGuard::input_at(const Path& file) const {
  std::error_code absent;
  const auto found = std::ranges::find_if(
      inputs_, [&](const Path& input) { return std::filesystem::equivalent(input, file, absent); });
  return found == inputs_.end() ? nullptr : &*found;
}

void OutputGuard::check(const Path& file, const IsOwn& is_own) const {
  require_allowed_file(file);
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(file, error);
  if (error && error != std::errc::no_such_file_or_directory && error != std::errc::not_a_directory)
    throw InputError(formatted("cannot write {}: {}", file.string(), error.message()));
  if (std::filesystem::is_directory(status))
    throw InputError(formatted("cannot write {}: it is a folder", file.string()));
  if (std::filesystem::is_other(status)) return;
  require_writable(link_target(file).parent_path());
  if (!std::filesystem::exists(status)) return;
  if (const Path* input = input_at(file))
    throw InputError(formatted("this would overwrite the input {}; write somewhere else", input->string()));
  if (replace_ == Replace::any) return;
  const char* remedy =
      replace_ == Replace::own ? "Write somewhere else, or give --overwrite" : "Choose another name";
  if (is_read_only(file)) throw InputError(formatted("{} is read-only. {}", file.string(), remedy));
  if (replace_ == Replace::own && !std::filesystem::is_empty(file, error) && !(is_own && is_own(file)))
    throw InputError(
        formatted("{} is there already, and is not as Warpglass wrote it. {}", file.string(), remedy));
}

bool OutputGuard::may_remove(const Path& file, const IsOwn& is_own) const {
  std::error_code ignored;
  return std::filesystem::is_regular_file(file, ignored) && input_at(file) == nullptr &&
         !is_read_only(file) && is_own(file);
}

void require_writable(const Path& folder) {
  if (folder.empty()) throw InputError("the output has no name");
  std::error_code error;
  Path nearest = std::filesystem::absolute(folder);
  while (!std::filesystem::exists(nearest, error) && nearest.has_relative_path())
    nearest = nearest.parent_path();
  if (!std::filesystem::is_directory(nearest, error))
    throw InputError(formatted("cannot write in {}: {} is not a folder", folder.string(), nearest.string()));
  if (access(nearest.c_str(), W_OK) != 0)
    throw InputError(
        formatted("cannot write in {}: {}", folder.string(), std::generic_category().message(errno)));
}

OutputLock::OutputLock(const Path& output) {
  require_allowed_file(output);
  std::error_code ignored;
  if (std::filesystem::is_other(output, ignored)) return;
  const Path target = link_target(output);
  const std::string name = target.filename().string().substr(0, 200);
  for (Path folder = target.parent_path();
       !std::filesystem::exists(folder, ignored) && folder.has_relative_path(); folder = folder.parent_path())
    new_folders_.push_back(folder);
  path_ = target.parent_path() / ("." + name + ".lock");
  // The previous holder may remove the file after it is opened here but before it is locked, so this may take
  // several tries.
  for (struct stat status{}; status.st_nlink == 0;) {
    if (file_ >= 0) close(file_);
    std::filesystem::create_directories(target.parent_path(), ignored);
    file_ = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (file_ >= 0 && flock(file_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      close(file_);
      throw Taken(formatted("another Warpglass is writing {}; wait for it, or write somewhere else",
                            output.string()));
    }
    // Some file systems have no locks. What cannot be written at all will say so when it is tried.
    if (file_ < 0 || fstat(file_, &status) != 0) return;
  }
  remove_drafts(target.parent_path(), [&](std::string_view output_name) {
    return output_name == name || output_of_draft(output_name) == name;
  });
}

OutputLock::~OutputLock() {
  if (file_ >= 0) {
    unlink(path_.c_str());
    close(file_);
  }
  for (const Path& folder : new_folders_) rmdir(folder.c_str());
}

void remove_drafts(const Path& folder, const std::function<bool(std::string_view)>& is_output) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename();
    if (const std::string_view output_name = output_of_draft(name);
        !output_name.empty() && is_output(output_name))
      std::filesystem::remove_all(entry, ignored);
  }
}

}  // namespace warpglass
