// What ffmpeg is told for each kind of video.
#pragma once

#include "app/video/ffmpeg.h"
#include "compute/base/geometry.h"

namespace warpglass {

enum class VideoFormat : std::uint8_t { mp4, webm, gif };

/// Nothing if the name's extension is not that of a video.
std::optional<VideoFormat> video_format_of(const std::filesystem::path& path);

struct VideoSettings {
  enum class Effort : std::uint8_t {
    best,
    live,          ///< It must keep up with the frames.
    live_sparing,  ///< And leave the CPU to draw them.
  };
  static constexpr int longest_side = 8192;

  VideoFormat format = VideoFormat::mp4;
  Size size;
  double fps = 60;
  Effort effort = Effort::best;
};

/// yuv420p shares a colour between 2 × 2 pixels, so an odd side grows by one.
Size even_size(Size size);

/// Reads frames from standard input. An MP4 or a WebM is written so that it plays if it is cut short. A GIF's
/// frames are only stored, without loss, since its palette must wait for the last of them.
Arguments encoding(const VideoSettings& settings, const std::filesystem::path& to);

/// Turns a fragmented MP4 into a plain one with its index first, which every player can seek in.
Arguments remuxing(const std::filesystem::path& from, const std::filesystem::path& to);

Arguments palette_making(const std::filesystem::path& frames, const std::filesystem::path& to);
Arguments gif_making(const std::filesystem::path& frames, const std::filesystem::path& palette,
                     const std::filesystem::path& to);

}  // namespace warpglass
