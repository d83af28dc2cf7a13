// ffmpeg runs as a child process with no shell. A comment reaches it through descriptor 3, since a scene can
// be too long for a command line.
#include "app/video/ffmpeg.h"

#include <algorithm>
#include <cstdlib>

#include "app/video/helper_programs.h"
#include "compute/base/error.h"
#include "compute/base/format.h"
#include "compute/base/text.h"

namespace warpglass {
namespace {

std::string env_text(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  return value != nullptr ? value : "";
}

}  // namespace

const Arguments comment_input{"-f", "ffmetadata", "-i", "pipe:3"};

Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::filesystem::path find_ffmpeg() {
  if (std::string named = env_text("WARPGLASS_FFMPEG"); !named.empty()) {
    if (is_program(named)) return {std::move(named)};
    throw RunError(
        formatted("video needs ffmpeg, but WARPGLASS_FFMPEG names {}, which is not a program", named));
  }
  if (const auto found = find_helper_program("ffmpeg")) return *found;
  throw RunError(
      "video needs the ffmpeg program, which is not on the PATH. Install it (on Debian and Ubuntu: apt "
      "install ffmpeg), or name it in WARPGLASS_FFMPEG. PNG frames need no ffmpeg");
}

std::string metadata_for(std::string_view comment) {
  std::string metadata = ";FFMETADATA1\ncomment=";
  for (const char letter : comment) {
    if (std::string_view("=;#\\\n").find(letter) != std::string_view::npos) metadata += '\\';
    metadata += letter;
  }
  return metadata + '\n';
}

std::unique_ptr<ChildProcess> start_ffmpeg(const Arguments& arguments, std::string_view comment) {
  return std::make_unique<ChildProcess>(find_ffmpeg(), Arguments{"-nostdin", "-v", "error", "-y"} + arguments,
                                        metadata_for(comment));
}

std::string ffmpeg_url(const std::filesystem::path& path) {
  return "file:" + std::filesystem::absolute(path).string();
}

std::string read_comment(const std::filesystem::path& path, const std::string& format) {
  const auto ffmpeg = start_ffmpeg({"-f", format, "-i", ffmpeg_url(path), "-f", "ffmetadata", "pipe:1"});
  ffmpeg->finish();
  return comment_in(ffmpeg->output());
}

std::size_t count_streams(const std::filesystem::path& path, const std::string& format) {
  const auto ffmpeg = start_ffmpeg({"-f", format, "-i", ffmpeg_url(path), "-map", "0", "-c", "copy", "-t",
                                    "0", "-f", "streamhash", "pipe:1"});
  ffmpeg->finish();
  return std::ranges::count(ffmpeg->output(), '\n');
}

std::string comment_in(std::string_view metadata) {
  constexpr std::string_view key = "comment=";
  std::string line;
  for (std::size_t i = 0; i < metadata.size(); ++i) {
    if (metadata[i] != '\n') {
      line += metadata[metadata[i] == '\\' && i + 1 < metadata.size() ? ++i : i];
    } else if (lower_case(line.substr(0, key.size())) == key) {
      return line.substr(key.size());
    } else {
      line.clear();
    }
  }
  return "";
}

}  // namespace warpglass
