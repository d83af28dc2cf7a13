#include "app/media/video_file.h"

#include <unistd.h>

#include <format>

#include "compute/core/error.h"
#include "compute/io/files.h"

namespace warpglass {
namespace {

/// Through a link, replace what it points to.
std::filesystem::path resolved(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path target = std::filesystem::weakly_canonical(path, error);
  return std::filesystem::absolute(error ? path : target);
}

std::uintmax_t size_of(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  return error ? 0 : size;
}

}  // namespace

VideoFile::Draft::Draft(const std::filesystem::path& beside, std::string_view purpose)
    : path(beside.parent_path() /
           std::format("{}.{}.{}.part", beside.filename().string().substr(0, 200), getpid(), purpose)) {}

VideoFile::Draft::~Draft() {
  std::error_code ignored;
  std::filesystem::remove(path, ignored);
}

void VideoFile::check(const std::filesystem::path& path) {
  require_writable_file(resolved(path));
  find_ffmpeg();
}

VideoFile::VideoFile(const std::filesystem::path& path, const VideoSettings& settings, std::string scene)
    : path_(resolved(path)),
      format_(settings.format),
      scene_(std::move(scene)),
      streaming_(std::filesystem::is_other(path_)),
      draft_(streaming_ ? std::filesystem::temp_directory_path() / "warpglass" : path_, "frames") {
  std::filesystem::create_directories(path_.parent_path());
  const bool direct = streaming_ && format_ != VideoFormat::gif;
  ffmpeg_ = start_ffmpeg(encoding(settings, direct ? path_ : draft_.path), scene_);
}

void VideoFile::write(const Image& frame) {
  try {
    ffmpeg_->feed(frame.rgb);
    // Past its header, the file grows by whole seconds of video. ffmpeg goes on writing to it, whatever its
    // name.
    constexpr std::size_t rest_of_header = 1500;
    if (!published_ && format_ != VideoFormat::gif && size_of(draft_.path) > scene_.size() + rest_of_header)
      publish(draft_);
  } catch (const std::runtime_error& error) {
    fail(error);
  }
}

void VideoFile::finish(const std::string& scene) {
  try {
    ffmpeg_->finish();
    complete(scene);
  } catch (const std::runtime_error& error) {
    fail(error);
  }
}

bool VideoFile::salvage() {
  if (published_ || !std::filesystem::exists(path_)) finish(scene_);
  return published_;
}

void VideoFile::complete(const std::string& scene) {
  const Draft whole(draft_.path, "whole");
  if (format_ == VideoFormat::gif) {
    const Draft palette(draft_.path, "palette");
    start_ffmpeg(palette_making(draft_.path, palette.path))->finish();
    start_ffmpeg(gif_making(draft_.path, palette.path, streaming_ ? path_ : whole.path))->finish();
    if (!streaming_) publish(whole);
  } else if (!streaming_) {
    if (!published_) publish(draft_);
    if (format_ != VideoFormat::mp4) return;
    start_ffmpeg(remuxing(path_, whole.path), scene)->finish();
    publish(whole);
  }
}

void VideoFile::publish(const Draft& draft) {
  if (size_of(draft.path) == 0) throw RunError("ffmpeg wrote nothing");
  std::filesystem::rename(draft.path, path_);
  published_ = true;
}

void VideoFile::fail(const std::exception& error) const {
  const std::string_view cause = error.what();
  const bool lacks_codec = cause.find("Unknown encoder") != std::string_view::npos ||
                           cause.find("Unrecognized option") != std::string_view::npos;
  throw RunError(std::format("cannot write {}: {}{}{}", path_.string(), cause,
                             lacks_codec ? " Name an ffmpeg with libx264 and libvpx in WARPGLASS_FFMPEG" : "",
                             published_ ? ". What was written until then still plays" : ""));
}

}  // namespace warpglass
