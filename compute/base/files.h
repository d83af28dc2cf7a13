// Reading files whole, and writing them so that a failure loses nothing.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass {

inline constexpr std::size_t max_text_bytes = 4'000'000'000;

/// Throws InputError unless there is that much memory for reading something. The message names no file.
void require_room_to_read(double bytes);

/// A regular file with the same bytes: `path` itself; or for a pipe, a copy in memory of all that it gave,
/// which serves every later reading too. Throws InputError if it cannot be read or is a longer pipe.
std::filesystem::path regular_file(const std::filesystem::path& path, std::size_t max_bytes = max_text_bytes);
/// From now on, a pipe that has not been read yet is refused, since it might never end.
void refuse_new_pipes();

/// The first bytes of a file, which tell its format. Throws InputError.
std::string first_bytes(const std::filesystem::path& path, std::size_t count);

/// A text file as UTF-8 with \n line ends, whether it was saved with a byte-order mark, as UTF-16, or
/// with CRLF or CR. Throws InputError, naming the file, if it cannot be read, is too long or is not text.
std::string read_text(const std::filesystem::path& path, std::size_t max_bytes = max_text_bytes);

std::vector<std::string_view> split_lines(std::string_view text);

/// The files beside a raster that give its place, its coordinate system or its mask.
std::vector<std::filesystem::path> side_files(const std::filesystem::path& path);
/// Text that changes whenever the file or one of its side files does.
std::string file_stamp(const std::filesystem::path& path);

/// Writes the parts one after another. The file is replaced only once all is written, so a failure
/// leaves the old one whole. Throws RunError.
void write_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts);
/// The same, for what a user has made: it reaches the disk first, so not even a power cut loses both.
void save_file(const std::filesystem::path& path, std::string_view text);

/// Through a link, a writer replaces what that points to.
std::filesystem::path link_target(const std::filesystem::path& path);
/// A name beside `path` for a file that is not complete yet. It ends in .part.
std::filesystem::path draft_name(const std::filesystem::path& path);
/// Renames `draft` to `target`, with the permissions of any file that it replaces. Throws RunError.
void replace_with_draft(const std::filesystem::path& target, const std::filesystem::path& draft);

}  // namespace warpglass
