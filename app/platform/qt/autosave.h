#pragma once

#include "app/scene/scene.h"

namespace warpglass {

/// Keeps the open scene on disk, so that a crash loses none of it. Each window has a file of its own, which
/// it holds a lock for; a file whose lock is free was left by one that did not close. Never throws for a
/// disk.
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

  /// Writes it if it has changed, and at most once a second.
  void keep(const Scene& scene);
  /// The window is closing in good order.
  void close(const Scene& scene);

 private:
  std::filesystem::path path_;
  int lock_ = -1;
  std::optional<Scene> kept_;
  std::chrono::steady_clock::time_point kept_at_;
};

}  // namespace warpglass
