// Writes and reads PNG files, with the scene that made them in a text chunk.
#pragma once

#include <filesystem>
#include <string>

#include "compute/data/image.h"
#include "render/gl/canvas.h"

namespace warpglass {

/// `text` goes in a chunk of its own, which viewers ignore. These two throw RunError.
std::string encode_png(const Bitmap& image, std::string text);
void write_png(const std::filesystem::path& path, const Bitmap& image, std::string text);

/// Writes an Image's `original`, or else its pixels, with no text. Throws RunError.
void write_png(const std::filesystem::path& path, const Image& image);

/// Red, green, blue and alpha, from the top row down. Empty unless it is a sound PNG of that size.
std::vector<std::uint8_t> decode_png(std::string_view bytes, Size size);

/// What write_png was given; empty for another program's file. Throws InputError if the file is damaged.
std::string read_png_text(const std::filesystem::path& path);

}  // namespace warpglass
