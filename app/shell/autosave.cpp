// The autosave's files, and the flock(2) locks that tell a running window from a crashed one.
#include "app/shell/autosave.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <random>

#include "app/scene/library.h"
#include "app/scene/toml/scene_file.h"
#include "app/shell/preferences.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/served_folder.h"

namespace warpglass {
namespace {

std::filesystem::path lock_of(std::filesystem::path scene) { return scene.replace_extension(".lock"); }

/// Returns the lock's file descriptor, or -1 if another process holds it. The system releases the lock
/// however its holder ends.
int take_lock(const std::filesystem::path& scene) {
  const int file = open(lock_of(scene).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0 || flock(file, LOCK_EX | LOCK_NB) == 0) return file;
  close(file);
  return -1;
}

void make_last_scene(const std::filesystem::path& scene) {
  std::error_code ignored;
  std::filesystem::rename(scene, Autosave::last_scene(), ignored);
  std::filesystem::remove(lock_of(scene), ignored);
}

}  // namespace

Autosave::Autosave() : path_(state_folder() / formatted("open-{:x}.toml", std::random_device()())) {
  std::error_code ignored;
  std::filesystem::create_directories(state_folder(), ignored);
  lock_ = take_lock(path_);
}

Autosave::~Autosave() {
  if (lock_ >= 0) ::close(lock_);
}

std::filesystem::path Autosave::last_scene() { return state_folder() / "last.toml"; }

std::optional<Scene> Autosave::recover() {
  std::error_code ignored;
  std::multimap<std::filesystem::file_time_type, std::filesystem::path, std::greater<>> newest_first;
  for (const auto& entry : std::filesystem::directory_iterator(state_folder(), ignored)) {
    if (entry.path().extension() == ".toml" && entry.path().stem().string().starts_with("open-"))
      newest_first.emplace(entry.last_write_time(ignored), entry.path());
  }
  for (const auto& [time, path] : newest_first) {
    const int lock = take_lock(path);
    if (lock < 0) continue;
    // The copy has a name of its own, so that no later window overwrites it.
    const std::filesystem::path copy = state_folder() / ("recovered-" + path.filename().string());
    std::filesystem::copy_file(path, copy, ignored);
    make_last_scene(path);
    ::close(lock);
    const OwnFileAccess own_file;
    Scene scene = load_scene(copy);
    scene.notes.emplace_back("Warpglass did not close properly, so this is the scene as it was left.");
    return scene;
  }
  return std::nullopt;
}

void Autosave::save(const Scene& scene) {
  const auto now = std::chrono::steady_clock::now();
  if (lock_ < 0 || now - saved_at_ < Seconds(1) || saved_ == scene) return;
  saved_at_ = now;
  try {
    const OwnFileAccess own_file;
    write_file(path_, {scene_text(scene)});
    saved_ = scene;
  } catch (const RunError&) {
    saved_.reset();  // A full disk should not stop a lecture. The next call tries again.
  }
}

void Autosave::close(const Scene& scene) {
  saved_at_ = {};
  save(scene);
  make_last_scene(path_);
}

}  // namespace warpglass
