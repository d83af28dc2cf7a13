// The scene is kept in a PNG's text chunk, or in the comment tag of an MP4 or a WebM, which ffmpeg reads.
#include "app/video/carried_text.h"

#include <fstream>

#include "app/video/ffmpeg.h"
#include "compute/base/error.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "render/gl/png.h"

namespace warpglass {
namespace {

/// A GIF comment block, followed by the semicolon that ends every GIF.
constexpr std::string_view gif_ending("!\xFE\x09Warpglass\0;", 14);
/// The same limit as on a scene's text.
constexpr std::size_t max_pipe_bytes = 64'000'000;

std::string comment_of_video(const std::filesystem::path& path, const std::string& format) {
  find_ffmpeg();  // A missing ffmpeg throws here, so that the file is not blamed for it.
  try {
    return read_comment(path, format);
  } catch (const RunError& error) {
    throw InputError(formatted("cannot read {}: {}", path.string(), error.what()));
  }
}

}  // namespace

std::optional<std::string> carried_text(const std::filesystem::path& path, bool picture_may_be_data) {
  const std::filesystem::path source =
      regular_file(path, picture_may_be_data ? max_text_bytes : max_pipe_bytes);
  std::string start = first_bytes(path, 12);
  start.resize(12, ' ');
  std::string text;
  if (start.starts_with("\x89PNG")) {
    text = read_png_text(source);
    if (text.empty() && picture_may_be_data) return std::nullopt;
  } else if (start[0] == '\0' && start.substr(4, 4) == "ftyp") {
    text = comment_of_video(source, "mp4");
  } else if (start.starts_with("\x1A\x45\xDF\xA3")) {
    text = comment_of_video(source, "webm");
  } else if (start.starts_with("\xFF\xD8\xFF") ? picture_may_be_data : !start.starts_with("GIF8")) {
    return std::nullopt;
  }
  // A lecture may have been embedded just as it was written, so it may start with a comment.
  if (text.starts_with("format = ") || text.find("[[steps]]") != std::string::npos) return text;
  throw InputError(path.string() +
                   " carries no scene. Only a PNG, MP4 or WebM that Warpglass wrote has one, and editing, "
                   "uploading or cutting it short may lose it");
}

void mark_gif(const std::filesystem::path& path) {
  std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
  if (!(file.seekp(-1, std::ios::end) << gif_ending).flush()) throw RunError("it could not be completed");
}

bool is_own_picture(const std::filesystem::path& path) {
  try {
    // An edited file may still carry the scene. But editors put a PNG's chunks in another order, and
    // narration adds a stream to a video.
    const std::string start = first_bytes(path, 64);
    if (start.starts_with("\x89PNG")) return start.find("sRGB") == 37 && start.find("iTXtwarpglass") == 50;
    if (!start.starts_with("GIF8"))
      return carried_text(path) && count_streams(path, start.starts_with('\0') ? "mp4" : "webm") == 1;
    std::string ending(gif_ending.size(), ' ');
    std::ifstream(path, std::ios::binary)
        .seekg(-std::ssize(ending), std::ios::end)
        .read(ending.data(), std::ssize(ending));
    return ending == gif_ending;
  } catch (const std::runtime_error&) {
    return false;
  }
}

}  // namespace warpglass
