#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass {

/// A text file as UTF-8 with \n line ends, whether it was saved with a byte-order mark, as UTF-16, or
/// with CRLF or CR. Throws InputError, naming the file, if it cannot be read or is not text.
std::string read_text(const std::filesystem::path& path);

std::vector<std::string_view> split_lines(std::string_view text);

/// Writes the parts one after another. The file is replaced only once all is written, so a failure
/// leaves the old one whole. Throws RunError.
void write_file(const std::filesystem::path& path, std::initializer_list<std::string_view> parts);

/// Throws InputError unless files could be written in the folder, once it is made. Changes nothing.
void require_writable(const std::filesystem::path& folder);
/// The same for one file, which may exist.
void require_writable_file(const std::filesystem::path& path);

}  // namespace warpglass
