// A video that is rendered in the background, while the window carries on.
#pragma once

#include "app/scene/scene.h"
#include "app/ui/composer.h"
#include "compute/base/child_process.h"
#include "compute/io/output_guard.h"

namespace warpglass {

/// Runs `warpglass render` as a child process. That is the same job that a server would run, and it cannot
/// stall the window or crash it.
class RenderJob {
 public:
  RenderJob(const std::filesystem::path& program, const Scene& scene, const std::filesystem::path& path,
            Replace replace, const DeviceInfo& device);
  /// Renders a lecture from its file or its built-in name, over any file at `path`.
  RenderJob(const std::filesystem::path& program, const Lecture& lecture, const std::filesystem::path& path,
            const DeviceInfo& device);

  [[nodiscard]] RecordingStatus::Job progress() const;
  /// The child still completes the file, with the frames made so far.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  void cancel();
  bool has_ended() { return process_.has_ended(); }
  /// Waits until it has ended, and returns a message for the user. Throws RunError if it failed.
  std::string wait();

 private:
  std::filesystem::path path_;
  ChildProcess process_;
  bool cancelled_ = false;
};

}  // namespace warpglass
