#include "app/media/carried_text.h"

#include <format>
#include <fstream>

#include "app/media/ffmpeg.h"
#include "compute/core/error.h"
#include "render/png.h"

namespace warpglass {
namespace {

std::string comment_of_video(const std::filesystem::path& path, const std::string& format) {
  find_ffmpeg();  // Its absence is no fault of the file's.
  try {
    return read_comment(path, format);
  } catch (const RunError& error) {
    throw InputError(std::format("cannot read {}: {}", path.string(), error.what()));
  }
}

}  // namespace

std::optional<std::string> carried_text(const std::filesystem::path& path, bool is_data) {
  // A pipe can be read only once.
  if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  std::string start(12, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  std::string text;
  if (start.starts_with("\x89PNG")) {
    text = read_png_text(path);
    if (text.empty() && is_data) return std::nullopt;
  } else if (start[0] == '\0' && start.substr(4, 4) == "ftyp") {
    text = comment_of_video(path, "mp4");
  } else if (start.starts_with("\x1A\x45\xDF\xA3")) {
    text = comment_of_video(path, "webm");
  } else if (!start.starts_with("GIF8") && !start.starts_with("\xFF\xD8\xFF")) {
    return std::nullopt;
  }
  if (text.starts_with("format = ")) return text;
  throw InputError(path.string() +
                   " carries no scene. Only a PNG, MP4 or WebM that Warpglass wrote has one, and editing, "
                   "uploading or cutting it short may lose it");
}

}  // namespace warpglass
