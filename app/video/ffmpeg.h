// The ffmpeg program, which does all encoding.
#pragma once

#include <memory>

#include "compute/base/child_process.h"

namespace warpglass {

using Arguments = std::vector<std::string>;
Arguments operator+(Arguments first, const Arguments& second);

/// The one that WARPGLASS_FFMPEG names; or else the one on the PATH. Throws RunError, with the remedy, if
/// there is none.
std::filesystem::path find_ffmpeg();

/// `comment` is offered as the input that `comment_input` names.
std::unique_ptr<ChildProcess> start_ffmpeg(const Arguments& arguments, std::string_view comment = {});
extern const Arguments comment_input;

/// A file's name in a form that ffmpeg cannot take for an option or a protocol.
std::string ffmpeg_name(const std::filesystem::path& path);

/// A comment in ffmpeg's metadata format, and back.
std::string metadata_for(std::string_view comment);
std::string comment_in(std::string_view metadata);

/// The comment of a video in that container format. Throws RunError.
std::string read_comment(const std::filesystem::path& path, const std::string& format);
/// Of pictures, sound and subtitles. Throws RunError.
std::size_t count_streams(const std::filesystem::path& path, const std::string& format);

}  // namespace warpglass
