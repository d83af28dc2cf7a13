#pragma once

#include "app/scene/scene.h"
#include "app/ui/studio_status.h"
#include "compute/base/child_process.h"
#include "compute/io/output_guard.h"

namespace warpglass {

/// `warpglass render`, started from the window. As a process of its own it is the very job that a server
/// would run, and cannot stall the window or take it down.
class RenderJob {
 public:
  RenderJob(const Scene& scene, const std::filesystem::path& path, Replace replace, const DeviceInfo& device);

  [[nodiscard]] StudioStatus::Job progress() const;
  /// It completes the file with the frames made so far.
  void cancel();
  bool has_ended() { return process_.has_ended(); }
  /// Waits until it has ended, and gives what the user should be told. Throws RunError if it failed.
  std::string wait();

 private:
  std::filesystem::path path_;
  ChildProcess process_;
  bool cancelled_ = false;
};

}  // namespace warpglass
