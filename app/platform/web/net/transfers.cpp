// Checks a name against the served folder, both before the file is opened and after.
#include "app/platform/web/net/transfers.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/platform/web/net/server.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/served_folder.h"
#include "compute/base/text.h"
#include "compute/io/output_guard.h"

namespace warpglass::web {
namespace {

Refusal outside_folder() { return {403, "It is outside the served folder, or hidden."}; }

std::filesystem::path allowed_path(const std::string& name) {
  const std::filesystem::path path = served_folder() / name;
  if (served_folder().empty() || std::filesystem::path(name).is_absolute() || !is_allowed_file(path))
    throw outside_folder();
  return link_target(path);
}

/// Where others can write in the folder, they could put a link in a file's place after its name was checked.
int open_checked(const std::filesystem::path& path, int flags) {
  const int file = open(path.c_str(), flags | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0666);
  if (file < 0) throw Refusal(errno == ENOENT ? 404 : 403, std::generic_category().message(errno) + ".");
  std::error_code ignored;
  struct stat status{};
  if (fstat(file, &status) == 0 && S_ISREG(status.st_mode) &&
      std::filesystem::read_symlink(formatted("/proc/self/fd/{}", file), ignored) == path)
    return file;
  close(file);
  throw Refusal(403, "It is not a plain file.");
}

}  // namespace

int open_download(const std::string& name) { return open_checked(allowed_path(name), O_RDONLY); }

Upload::Upload(const std::string& name, bool replaces, std::uint64_t bytes)
    : target_(allowed_path(name)), replaces_(replaces) {
  if (bytes > limits::upload_bytes) throw too_large();
  if (printable(name) != name || name.find_first_of("\n\t") != std::string::npos)
    throw Refusal(400, "Its name has a control character.");
  check_target();
  std::error_code unknown;
  if (const std::uintmax_t room = std::filesystem::space(served_folder(), unknown).available; bytes > room)
    throw Refusal(507, formatted("The disk has room for only {}B.", si_text(static_cast<double>(room))));
}

Upload::~Upload() {
  std::error_code ignored;
  if (!draft_.empty()) std::filesystem::remove(draft_, ignored);
}

Refusal Upload::too_large() {
  return {413, formatted("It is over the limit of {} GB. Copy it with scp instead.",
                         limits::upload_bytes / 1'000'000'000)};
}

void Upload::check_target() const {
  if (std::error_code ignored; !replaces_ && std::filesystem::exists(target_, ignored))
    throw Refusal(409, "A file of that name is there already.");
  try {
    OutputGuard({}, Replace::writable).check(target_);
  } catch (const InputError& error) {
    throw Refusal(403, std::string(error.what()) + ".");
  }
}

int Upload::create_draft() {
  const std::filesystem::path draft = draft_name(target_);
  const int file = open_checked(draft, O_WRONLY | O_CREAT | O_EXCL);
  draft_ = draft;
  return file;
}

void Upload::complete() {
  check_target();
  try {
    replace_with_draft(target_, draft_);
  } catch (const RunError& error) {
    throw Refusal(507, std::string(error.what()) + ".");
  }
}

}  // namespace warpglass::web
