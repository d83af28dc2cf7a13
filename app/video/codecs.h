// The video formats, and the ffmpeg arguments that make each of them.
#pragma once

#include "app/video/ffmpeg.h"
#include "compute/base/geometry.h"

namespace warpglass {

enum class VideoFormat : std::uint8_t { mp4, webm, gif };

/// The format that a file's extension stands for; nothing if that is not a video's.
std::optional<VideoFormat> video_format_of(const std::filesystem::path& path);

struct VideoSettings {
  enum class Effort : std::uint8_t {
    best,          ///< For offline renders, which may take their time.
    live,          ///< For recordings, where the encoder must keep up with the frames.
    live_low_cpu,  ///< For recordings where the CPU also draws the frames, and little of it is left.
  };
  static constexpr int max_side = 8192;

  VideoFormat format = VideoFormat::mp4;
  Size size;
  double fps = 60;
  Effort effort = Effort::best;
};

/// yuv420p shares a colour between 2 × 2 pixels, so an odd side grows by one.
Size even_size(Size size);

/// Encodes the frames that arrive on standard input. An MP4 or a WebM is written so that it plays even if it
/// is cut short. A GIF's frames are only stored, without loss, since its palette depends on all of them.
Arguments encode_arguments(const VideoSettings& settings, const std::filesystem::path& to);

/// Turns a fragmented MP4 into a plain one with its index first, which every player can seek in.
Arguments remux_arguments(const std::filesystem::path& from, const std::filesystem::path& to);

/// A GIF's first pass, which chooses 256 colours from all the stored frames.
Arguments palette_arguments(const std::filesystem::path& frames, const std::filesystem::path& to);
/// A GIF's second pass, which maps the stored frames to that palette.
Arguments gif_arguments(const std::filesystem::path& frames, const std::filesystem::path& palette,
                        const std::filesystem::path& to);

}  // namespace warpglass
