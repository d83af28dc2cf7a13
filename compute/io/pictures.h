// Reads PNG and JPEG pictures as cameras and editors save them, and writes PNG.
#pragma once

#include <filesystem>

#include "compute/data/image.h"

namespace warpglass {

inline constexpr double max_picture_pixels = 64e6;

/// The file's content decides its format. A palette is expanded, and a camera's rotation is applied. The
/// samples are otherwise the file's own. Throws InputError, naming the file.
PixelArray read_pixels(const std::filesystem::path& path);

/// Keeps the channels, the depth and the colour profile. Throws RunError.
void write_pixels(const std::filesystem::path& path, const PixelArray& picture);

/// The brightness of each pixel, from 0 to 1, ignoring any opacity.
std::vector<float> grey_levels(const PixelArray& picture);

/// The pixels as an Image holds them.
std::vector<std::uint32_t> rgba_words(const PixelArray& picture);
/// What a file gets of an Image: its `original`, or else its pixels, with their opacity only if it matters.
/// Any thread may call it.
PixelArray pixels_of(const Image& image);

}  // namespace warpglass
