// Frames are piped to ffmpeg. At the end an MP4 is remuxed to put its index first, and a GIF is made from the
// stored frames.
#include "app/video/video_file.h"

#include <unistd.h>

#include "app/video/carried_text.h"
#include "compute/base/files.h"
#include "compute/base/format.h"
#include "compute/base/served_folder.h"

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

VideoFile::VideoFile(const std::filesystem::path& path, const std::filesystem::path& partial_path,
                     const VideoSettings& settings, std::string scene)
    : path_(link_target(path)),
      partial_path_(link_target(partial_path)),
      format_(settings.format),
      scene_(std::move(scene)),
      streaming_(std::filesystem::is_other(path_)),
      draft_(streaming_ ? std::filesystem::temp_directory_path() / "warpglass" : path_, "frames") {
  require_allowed_file(path_);
  require_allowed_file(partial_path_);
  const bool direct = streaming_ && format_ != VideoFormat::gif;
  ffmpeg_ = start_ffmpeg(encode_arguments(settings, direct ? path_ : draft_.path), scene_);
}

void VideoFile::write(const Bitmap& frame) {
  try {
    ffmpeg_->feed(frame.rgb);
    // Past its header, the file grows by whole seconds of video, so it now has something to play. ffmpeg goes
    // on writing to it after it has been renamed.
    constexpr std::size_t rest_of_header = 1500;
    if (!published_ && format_ != VideoFormat::gif && size_of(draft_.path) > scene_.size() + rest_of_header)
      publish(draft_);
  } catch (const std::runtime_error& error) {
    fail(error);
  }
}

void VideoFile::finish(const std::string& scene) {
  complete(scene);
  if (partial_path_ != path_) replace_with_draft(path_, partial_path_);
}

void VideoFile::finish_partial() { complete(scene_); }

void VideoFile::complete(const std::string& scene) {
  try {
    ffmpeg_->finish();
    const Draft finished(draft_.path, "whole");
    if (format_ == VideoFormat::gif) {
      const Draft palette(draft_.path, "palette");
      start_ffmpeg(palette_arguments(draft_.path, palette.path))->finish();
      start_ffmpeg(gif_arguments(draft_.path, palette.path, streaming_ ? path_ : finished.path))->finish();
      if (streaming_) return;
      mark_gif(finished.path);
      publish(finished);
    } else if (!streaming_) {
      if (!published_) publish(draft_);
      if (format_ != VideoFormat::mp4) return;
      start_ffmpeg(remux_arguments(partial_path_, finished.path), scene)->finish();
      publish(finished);
    }
  } catch (const std::runtime_error& error) {
    fail(error);
  }
}

void VideoFile::publish(const Draft& draft) {
  if (size_of(draft.path) == 0) throw RunError("ffmpeg wrote nothing");
  // A video that will replace a private one is private too.
  if (std::error_code absent; std::filesystem::is_regular_file(path_, absent))
    std::filesystem::permissions(
        draft.path, std::filesystem::status(path_).permissions() | std::filesystem::perms::owner_write,
        absent);
  replace_with_draft(partial_path_, draft.path);
  published_ = true;
}

void VideoFile::fail(const std::exception& error) const {
  const std::string_view cause = error.what();
  const bool lacks_codec = cause.find("Unknown encoder") != std::string_view::npos ||
                           cause.find("Unrecognized option") != std::string_view::npos;
  throw Failure(
      formatted("cannot write {}: {}{}{}", path_.string(), cause,
                lacks_codec ? " Name an ffmpeg with libx264 and libvpx in WARPGLASS_FFMPEG" : "",
                published_ ? ". What was written until then still plays, as " + partial_path_.string() : ""));
}

}  // namespace warpglass
