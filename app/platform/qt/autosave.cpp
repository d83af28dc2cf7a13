#include "app/platform/qt/autosave.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <random>

#include "app/platform/qt/preferences.h"
#include "app/scene/library.h"
#include "app/scene/toml/scene_file.h"
#include "compute/base/files.h"
#include "compute/base/format.h"

namespace warpglass {
namespace {

std::filesystem::path lock_of(std::filesystem::path scene) { return scene.replace_extension(".lock"); }

/// Below zero if another process has it. The system lets go of it however the holder ends.
int take_lock(const std::filesystem::path& scene) {
  const int file = open(lock_of(scene).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0 || flock(file, LOCK_EX | LOCK_NB) == 0) return file;
  close(file);
  return -1;
}

void retire(const std::filesystem::path& scene) {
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
    // Under a name of its own, which no later window writes over.
    const std::filesystem::path kept = state_folder() / ("recovered-" + path.filename().string());
    std::filesystem::copy_file(path, kept, ignored);
    retire(path);
    ::close(lock);
    Scene scene = load_scene(kept);
    scene.notes.emplace_back("Warpglass did not close properly, so this is the scene as it was left.");
    return scene;
  }
  return std::nullopt;
}

void Autosave::keep(const Scene& scene) {
  const auto now = std::chrono::steady_clock::now();
  if (lock_ < 0 || now - kept_at_ < Seconds(1) || kept_ == scene) return;
  kept_at_ = now;
  try {
    write_file(path_, {scene_text(scene)});
    kept_ = scene;
  } catch (const RunError&) {
    kept_.reset();  // A full disk should not stop a lecture. It is tried again.
  }
}

void Autosave::close(const Scene& scene) {
  kept_at_ = {};
  keep(scene);
  retire(path_);
}

}  // namespace warpglass
