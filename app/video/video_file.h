// Writes an MP4, a WebM or a GIF through ffmpeg, in such a way that a failure loses as little as possible.
#pragma once

#include "app/video/codecs.h"
#include "app/video/frame_sink.h"
#include "compute/base/error.h"

namespace warpglass {

/// The file has three names in turn. It is a draft until it has something to play. Then it is `partial_path`,
/// and from there on whatever happens leaves a file that plays. Once complete, it becomes `path`.
class VideoFile final : public FrameSink {
 public:
  /// Its message says what of the video still plays.
  class Failure : public RunError {
    using RunError::RunError;
  };

  /// The two names may be the same. `scene` is the text that the file carries.
  VideoFile(const std::filesystem::path& path, const std::filesystem::path& partial_path,
            const VideoSettings& settings, std::string scene);

  void write(const Bitmap& frame) override;
  void finish(const std::string& scene) override;
  void finish_partial() override;

 private:
  /// A temporary name beside the video's. The destructor removes any file that still has it.
  struct Draft {
    Draft(const std::filesystem::path& beside, std::string_view purpose);
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft();

    std::filesystem::path path;
  };

  /// Renames the draft to `partial_path_`.
  void publish(const Draft& draft);
  void complete(const std::string& scene);
  [[noreturn]] void fail(const std::exception& error) const;

  std::filesystem::path path_;
  std::filesystem::path partial_path_;
  VideoFormat format_;
  std::string scene_;
  bool streaming_;  ///< Whether the output is a pipe or a device, which can only be written in order.
  bool published_ = false;
  Draft draft_;
  std::unique_ptr<ChildProcess> ffmpeg_;
};

}  // namespace warpglass
