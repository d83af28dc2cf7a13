// Confines the files that users name to one folder, as `warpglass serve` must.
#pragma once

#include <filesystem>
#include <functional>
#include <vector>

namespace warpglass {

/// From now on, this process reads and writes users' files only in `folder` and below it. Call it before any
/// other thread starts. `own_scene` is allowed too: it is a scene that the program itself has written, and
/// opens by that name. Throws InputError if there is no such folder.
void serve_folder(const std::filesystem::path& folder, const std::filesystem::path& own_scene);
/// Absolute, and with its links followed. Empty while files are not confined.
const std::filesystem::path& served_folder();

/// Whether the path, with its links followed, lies in the served folder. Hidden files and folders do not
/// count, since a home folder keeps its keys and its start-up scripts in those. With no served folder, every
/// path is allowed.
bool is_allowed_file(const std::filesystem::path& path);
/// Throws InputError unless the path is allowed. The message is the same whether the file exists or not.
void require_allowed_file(const std::filesystem::path& path);

/// Runs a library that opens whatever files its input names. With a served folder, that is on a thread which
/// can open only the allowed files, the system's libraries, and those under `library_folders`. Those must be
/// the same in each call.
void run_confined(const std::vector<std::filesystem::path>& library_folders,
                  const std::function<void()>& work);

/// While one of these exists, its thread may use any file. It is for the program's own files, such as its
/// preferences, and must never cover a name that a user has given.
class OwnFileAccess {
 public:
  OwnFileAccess();
  OwnFileAccess(const OwnFileAccess&) = delete;
  OwnFileAccess& operator=(const OwnFileAccess&) = delete;
  ~OwnFileAccess();
};

}  // namespace warpglass
