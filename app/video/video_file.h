#pragma once

#include "app/video/codecs.h"
#include "app/video/frame_sink.h"
#include "compute/base/error.h"

namespace warpglass {

/// A video that is safe at every moment. It is a draft until it has something to play, and then takes the
/// name `growing`. From there on, whatever happens leaves a file that plays. Once complete, it becomes
/// `path`.
class VideoFile final : public FrameSink {
 public:
  class Failure : public RunError {
    using RunError::RunError;
  };

  /// The two names may be the same. `scene` is the text that the file carries.
  VideoFile(const std::filesystem::path& path, const std::filesystem::path& growing,
            const VideoSettings& settings, std::string scene);

  void write(const Image& frame) override;
  void finish(const std::string& scene) override;
  void salvage() override;

 private:
  /// A name beside the video's. Whatever has that name in the end is removed.
  struct Draft {
    Draft(const std::filesystem::path& beside, std::string_view purpose);
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft();

    std::filesystem::path path;
  };

  void publish(const Draft& draft);
  void complete(const std::string& scene);
  [[noreturn]] void fail(const std::exception& error) const;

  std::filesystem::path path_;
  std::filesystem::path growing_;
  VideoFormat format_;
  std::string scene_;
  bool streaming_;  ///< To a pipe or a device, which can only be written in order.
  bool published_ = false;
  Draft draft_;
  std::unique_ptr<ChildProcess> ffmpeg_;
};

}  // namespace warpglass
