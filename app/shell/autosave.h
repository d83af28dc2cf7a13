// Saves the open scene in the background, and recovers it after a crash.
#pragma once

#include "app/scene/scene.h"

namespace warpglass {

/// Each window has a file of its own in the state folder, and holds a lock on it. A file whose lock is free
/// was therefore left by a window that crashed. A disk that cannot be written is no error.
class Autosave {
 public:
  Autosave();
  Autosave(const Autosave&) = delete;
  Autosave& operator=(const Autosave&) = delete;
  ~Autosave();

  /// The scene of the latest window that crashed. It is offered only once, in case it was the cause.
  static std::optional<Scene> recover();
  /// The scene of the last window that closed, or the last one recovered.
  static std::filesystem::path last_scene();

  /// Writes the scene if it has changed, but at most once a second.
  void save(const Scene& scene);
  /// Call when the window closes normally. The scene becomes last_scene().
  void close(const Scene& scene);

 private:
  std::filesystem::path path_;
  int lock_ = -1;
  std::optional<Scene> saved_;
  std::chrono::steady_clock::time_point saved_at_;
};

}  // namespace warpglass
