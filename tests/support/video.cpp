// Runs ffprobe and ffmpeg as child processes, and reads a process's memory from /proc.
#include "tests/support/video.h"

#include <algorithm>

#include "app/video/ffmpeg.h"

namespace warpglass::test {

std::string require_ffmpeg() {
  try {
    return find_ffmpeg();
  } catch (const RunError& error) {
    SKIP(error.what());
  }
}

bool has_any_gpu() {
  return std::ranges::any_of(all_devices(),
                             [](const DeviceInfo& info) { return info.processor != Processor::cpu; });
}

nlohmann::json probe(const std::string& path) {
  Process ffprobe({std::filesystem::path(require_ffmpeg()).replace_filename("ffprobe"), "-v", "error",
                   "-show_streams", "-of", "json", ffmpeg_url(path)});
  const int status = ffprobe.wait();
  INFO(ffprobe.err());
  REQUIRE(status == 0);
  return nlohmann::json::parse(ffprobe.out())["streams"][0];
}

std::vector<Bitmap> decode(const std::string& path) {
  const nlohmann::json stream = probe(path);
  const Size size{stream["width"], stream["height"]};
  Process ffmpeg({require_ffmpeg(), "-nostdin", "-v", "error", "-i", ffmpeg_url(path), "-fps_mode",
                  "passthrough", "-sws_flags", "bicubic+accurate_rnd+full_chroma_int", "-pix_fmt", "rgb24",
                  "-f", "rawvideo", "-"});
  REQUIRE(ffmpeg.wait() == 0);
  const std::string bytes = ffmpeg.out();
  std::vector<Bitmap> frames;
  const auto* const pixels = reinterpret_cast<const std::uint8_t*>(bytes.data());
  for (std::size_t i = 0; i < bytes.size(); i += 3 * size.count())
    frames.push_back({size, {pixels + i, pixels + i + 3 * size.count()}});
  return frames;
}

double difference(const Bitmap& a, const Bitmap& b) {
  REQUIRE(a.size == b.size);
  double sum = 0;
  for (std::size_t i = 0; i < a.rgb.size(); ++i) sum += std::abs(a.rgb[i] - b.rgb[i]);
  return sum / static_cast<double>(a.rgb.size());
}

Settings files_in(const std::string& folder) {
  Settings names;
  for (const auto& entry : std::filesystem::directory_iterator(folder))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

double resident_megabytes(int process) {
  const std::string status = bytes_of("/proc/" + std::to_string(process) + "/status");
  const std::size_t line = status.find("VmRSS:");
  REQUIRE(line != std::string::npos);
  return std::stod(status.substr(line + 6)) / 1024;
}

}  // namespace warpglass::test
