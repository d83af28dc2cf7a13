// The encoder settings: H.264 and VP9 in tagged BT.709 colours, and GIF in two passes.
#include "app/video/codecs.h"

#include <algorithm>
#include <cmath>

#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

/// Left alone, ffmpeg picks yuv444p, which slides and browsers refuse, and leaves the colours untagged for
/// each player to guess.
const Arguments bt709_filter{
    "-vf",
    "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_int,format=yuv420p,"
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709:range=tv"};

std::string integer_text(double number) { return std::to_string(std::lround(number)); }

/// Frames that wait inside the encoder take memory and are lost in a crash, so it looks at most a third of a
/// second ahead.
std::string lookahead_frames(const VideoSettings& settings) {
  return integer_text(std::min({settings.fps / 3, 20.0, 2e8 / static_cast<double>(settings.size.count())}));
}

/// The thread count changes the encoded bytes, so it does not depend on the machine.
Arguments thread_arguments(const VideoSettings& settings) {
  return {"-threads", integer_text(std::clamp(settings.fps / 4, 2.0, 8.0))};
}

Arguments h264_arguments(const VideoSettings& settings) {
  using Effort = VideoSettings::Effort;
  Arguments effort{"-preset", "medium", "-crf", "16", "-rc-lookahead", lookahead_frames(settings)};
  if (settings.effort == Effort::live) effort = {"-preset", "veryfast", "-crf", "17"};
  if (settings.effort == Effort::live_low_cpu) effort = {"-preset", "ultrafast", "-crf", "18"};
  return Arguments{"-c:v", "libx264"} + effort +
         Arguments{"-movflags", "+frag_keyframe+empty_moov", "-frag_duration", "1000000", "-f", "mp4"};
}

Arguments vp9_arguments(const VideoSettings& settings) {
  return Arguments{"-c:v", "libvpx-vp9", "-crf", "22", "-b:v", "0", "-cpu-used", "4", "-row-mt", "1"} +
         Arguments{"-lag-in-frames", lookahead_frames(settings), "-cluster_time_limit", "1000", "-f", "webm"};
}

}  // namespace

std::optional<VideoFormat> video_format_of(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  if (extension == ".mp4") return VideoFormat::mp4;
  if (extension == ".webm") return VideoFormat::webm;
  return extension == ".gif" ? std::optional(VideoFormat::gif) : std::nullopt;
}

Size even_size(Size size) { return {size.x + size.x % 2, size.y + size.y % 2}; }

Arguments encode_arguments(const VideoSettings& settings, const std::filesystem::path& to) {
  const Arguments frames =
      Arguments{"-f", "rawvideo", "-pixel_format", "rgb24", "-framerate", exact_text(settings.fps)} +
      Arguments{"-video_size", formatted("{}x{}", settings.size.x, settings.size.y), "-i", "pipe:0"};
  if (settings.format == VideoFormat::gif)
    return frames + Arguments{"-c:v", "ffv1", "-f", "nut", ffmpeg_url(to)};
  return frames + comment_input + bt709_filter + thread_arguments(settings) +
         (settings.format == VideoFormat::mp4 ? h264_arguments(settings) : vp9_arguments(settings)) +
         Arguments{"-g", integer_text(2 * settings.fps), "-map_metadata", "1", "-flush_packets", "1"} +
         Arguments{"-fflags", "+bitexact", ffmpeg_url(to)};
}

Arguments remux_arguments(const std::filesystem::path& from, const std::filesystem::path& to) {
  return Arguments{"-f", "mp4", "-i", ffmpeg_url(from)} + comment_input +
         Arguments{"-c",         "copy", "-map_metadata", "1",           "-movflags",
                   "+faststart", "-f",   "mp4",           ffmpeg_url(to)};
}

Arguments palette_arguments(const std::filesystem::path& frames, const std::filesystem::path& to) {
  return Arguments{"-f", "nut", "-i", ffmpeg_url(frames), "-vf", "palettegen"} +
         Arguments{"-c:v", "rawvideo", "-f", "nut", ffmpeg_url(to)};
}

/// An ordered dither stays put from frame to frame, so still areas neither shimmer nor take up bytes.
Arguments gif_arguments(const std::filesystem::path& frames, const std::filesystem::path& palette,
                        const std::filesystem::path& to) {
  return Arguments{"-f", "nut", "-i", ffmpeg_url(frames), "-f", "nut", "-i", ffmpeg_url(palette)} +
         Arguments{"-lavfi", "paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle"} +
         Arguments{"-f", "gif", ffmpeg_url(to)};
}

}  // namespace warpglass
