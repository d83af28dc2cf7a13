#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass {

inline constexpr std::size_t most_text_bytes = 4'000'000'000;

/// Throws InputError unless there is that much memory for reading something. The message names no file.
void require_room_to_read(double bytes);

/// A text file as UTF-8 with \n line ends, whether it was saved with a byte-order mark, as UTF-16, or
/// with CRLF or CR. Throws InputError, naming the file, if it cannot be read, is too long or is not text.
std::string read_text(const std::filesystem::path& path, std::size_t most_bytes = most_text_bytes);

std::vector<std::string_view> split_lines(std::string_view text);

/// Writes the parts one after another. The file is replaced only once all is written, so a failure
/// leaves the old one whole. Throws RunError.
void write_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts);
/// The same, for what a user has made: it reaches the disk first, so not even a power cut loses both.
void save_file(const std::filesystem::path& path, std::string_view text);

/// Throws InputError unless files could be written in the folder, once it is made. Changes nothing.
void require_writable(const std::filesystem::path& folder);
/// The same for one file, which may exist.
void require_writable_file(const std::filesystem::path& path);

}  // namespace warpglass
