#pragma once

#include "app/media/codecs.h"
#include "app/media/frame_sink.h"

namespace warpglass {

/// A video that is safe at every moment. It grows under another name until it has something to play, and
/// only then takes the one asked for. From there on, whatever happens leaves a file that plays.
class VideoFile final : public FrameSink {
 public:
  /// Throws InputError if the file could not be written, and RunError if there is no ffmpeg. Changes nothing.
  static void check(const std::filesystem::path& path);

  /// `scene` is the text that the file carries.
  VideoFile(const std::filesystem::path& path, const VideoSettings& settings, std::string scene);

  void write(const Image& frame) override;
  void finish(const std::string& scene) override;
  bool salvage() override;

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
  VideoFormat format_;
  std::string scene_;
  bool streaming_;  ///< To a pipe or a device, which can only be written in order.
  bool published_ = false;
  Draft draft_;
  std::unique_ptr<ChildProcess> ffmpeg_;
};

}  // namespace warpglass
