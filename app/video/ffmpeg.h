// Finds and starts the ffmpeg program, which does all the encoding, and reads a video's metadata with it.
#pragma once

#include <memory>

#include "compute/base/child_process.h"

namespace warpglass {

using Arguments = std::vector<std::string>;
Arguments operator+(Arguments first, const Arguments& second);

/// Returns the program that WARPGLASS_FFMPEG names, or else the ffmpeg that came with Warpglass, or else the
/// one on the PATH. Throws RunError, with the remedy, if there is none.
std::filesystem::path find_ffmpeg();

/// Starts ffmpeg. It can read `comment` as metadata, if the arguments include `comment_input`.
std::unique_ptr<ChildProcess> start_ffmpeg(const Arguments& arguments, std::string_view comment = {});
extern const Arguments comment_input;

/// A file's name in a form that ffmpeg cannot mistake for an option or another protocol.
std::string ffmpeg_url(const std::filesystem::path& path);

/// These convert a comment to ffmpeg's metadata format, and back.
std::string metadata_for(std::string_view comment);
std::string comment_in(std::string_view metadata);

/// Reads a video's comment tag. `format` is the container, "mp4" or "webm". Throws RunError.
std::string read_comment(const std::filesystem::path& path, const std::string& format);
/// Counts a file's video, audio and subtitle streams. Throws RunError.
std::size_t count_streams(const std::filesystem::path& path, const std::string& format);

}  // namespace warpglass
