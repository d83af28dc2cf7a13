// Writes a video as numbered PNG files, which needs no ffmpeg.
#pragma once

#include <functional>

#include "app/video/frame_sink.h"
#include "compute/io/output_guard.h"

namespace warpglass {

/// Names the frames NAME-00001.png, NAME-00002.png and so on.
class PngSequence final : public FrameSink {
 public:
  /// The frames are named after `partial_path` until all are there. `scene_of` gives the text to embed in a
  /// frame. Frames are counted from 0.
  PngSequence(std::filesystem::path path, std::filesystem::path partial_path,
              std::function<std::string(std::int64_t)> scene_of, OutputGuard guard);

  static std::filesystem::path name_of(const std::filesystem::path& path, std::int64_t frame);

  void write(const Bitmap& frame) override;
  void finish(const std::string& scene) override;
  void finish_partial() override {}

 private:
  std::filesystem::path path_;
  std::filesystem::path partial_path_;
  OutputGuard guard_;
  std::function<std::string(std::int64_t)> scene_of_;
  std::int64_t written_ = 0;
};

}  // namespace warpglass
