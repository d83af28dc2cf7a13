#include "app/video/video_file.h"

#include <unistd.h>

#include "app/video/carried_text.h"
#include "compute/base/files.h"
#include "compute/base/format.h"

namespace warpglass {
namespace {

std::uintmax_t size_of(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  return error ? 0 : size;
}

}  // namespace

VideoFile::Draft::Draft(const std::filesystem::path& beside, std::string_view purpose)
    : path(beside.parent_path() /
           formatted("{}.{}.{}.part", beside.filename().string().substr(0, 200), getpid(), purpose)) {}

VideoFile::Draft::~Draft() {
  std::error_code ignored;
  std::filesystem::remove(path, ignored);
}

VideoFile::VideoFile(const std::filesystem::path& path, const std::filesystem::path& growing,
                     const VideoSettings& settings, std::string scene)
    : path_(link_target(path)),
      growing_(link_target(growing)),
      format_(settings.format),
      scene_(std::move(scene)),
      streaming_(std::filesystem::is_other(path_)),
      draft_(streaming_ ? std::filesystem::temp_directory_path() / "warpglass" : path_, "frames") {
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
  complete(scene);
  if (growing_ != path_) replace_with_draft(path_, growing_);
}

void VideoFile::salvage() { complete(scene_); }

void VideoFile::complete(const std::string& scene) {
  try {
    ffmpeg_->finish();
    const Draft whole(draft_.path, "whole");
    if (format_ == VideoFormat::gif) {
      const Draft palette(draft_.path, "palette");
      start_ffmpeg(palette_making(draft_.path, palette.path))->finish();
      start_ffmpeg(gif_making(draft_.path, palette.path, streaming_ ? path_ : whole.path))->finish();
      if (streaming_) return;
      mark_gif(whole.path);
      publish(whole);
    } else if (!streaming_) {
      if (!published_) publish(draft_);
      if (format_ != VideoFormat::mp4) return;
      start_ffmpeg(remuxing(growing_, whole.path), scene)->finish();
      publish(whole);
    }
  } catch (const std::runtime_error& error) {
    fail(error);
  }
}

void VideoFile::publish(const Draft& draft) {
  if (size_of(draft.path) == 0) throw RunError("ffmpeg wrote nothing");
  // What is to replace a private video is private too.
  if (std::error_code absent; std::filesystem::is_regular_file(path_, absent))
    std::filesystem::permissions(
        draft.path, std::filesystem::status(path_).permissions() | std::filesystem::perms::owner_write,
        absent);
  replace_with_draft(growing_, draft.path);
  published_ = true;
}

void VideoFile::fail(const std::exception& error) const {
  const std::string_view cause = error.what();
  const bool lacks_codec = cause.find("Unknown encoder") != std::string_view::npos ||
                           cause.find("Unrecognized option") != std::string_view::npos;
  throw Failure(
      formatted("cannot write {}: {}{}{}", path_.string(), cause,
                lacks_codec ? " Name an ffmpeg with libx264 and libvpx in WARPGLASS_FFMPEG" : "",
                published_ ? ". What was written until then still plays, as " + growing_.string() : ""));
}

}  // namespace warpglass
