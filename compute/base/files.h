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
void require_host_memory(double bytes);

/// Returns a regular file with the same bytes. That is `path` itself, unless it is a pipe: a pipe is read to
/// its end once, into a file in memory that serves every later call too. Throws InputError if it cannot be
/// read, or if a pipe gives more than `max_bytes`.
std::filesystem::path regular_file(const std::filesystem::path& path, std::size_t max_bytes = max_text_bytes);
/// From now on, a pipe that has not been read yet is refused, since it might never end.
void refuse_new_pipes();

/// The first bytes of a file, which tell its format. Throws InputError.
std::string first_bytes(const std::filesystem::path& path, std::size_t count);

/// A text file as UTF-8 with \n line ends, whether it was saved with a byte-order mark, as UTF-16, or
/// with CRLF or CR. Throws InputError, naming the file, if it cannot be read, is too long or is not text.
std::string read_text(const std::filesystem::path& path, std::size_t max_bytes = max_text_bytes);
/// Text that is not UTF-8 is taken for Latin-1, which keeps every byte whatever it really is.
std::string as_utf8(std::string text);
/// The bytes that save edited text over a file, with the file's own line ends, byte-order mark or 8-bit
/// encoding. UTF-16 becomes UTF-8. Throws InputError.
std::string encoded_like(const std::filesystem::path& path, std::string_view text);

std::vector<std::string_view> split_lines(std::string_view text);

/// The sidecar files of a raster, which give its position, its coordinate system or its mask.
std::vector<std::filesystem::path> side_files(const std::filesystem::path& path);
/// Text that changes whenever the file or one of its side files does.
std::string file_stamp(const std::filesystem::path& path);

/// Writes the parts one after another. The file is replaced only once all is written, so a failure
/// leaves the old one whole. Throws RunError.
void write_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts);
/// Like write_file, but for a user's own work. The new file reaches the disk before it replaces the old one,
/// so not even a power cut loses both.
void save_file(const std::filesystem::path& path, std::string_view text);

/// The absolute path, with symbolic links followed. A writer replaces the file that a link points to, and not
/// the link.
std::filesystem::path link_target(const std::filesystem::path& path);
/// A name beside `path` for a file that is not complete yet. It ends in .part.
std::filesystem::path draft_name(const std::filesystem::path& path);
/// Renames `draft` to `target`, with the permissions of any file that it replaces. Throws RunError.
void replace_with_draft(const std::filesystem::path& target, const std::filesystem::path& draft);

}  // namespace warpglass
