// Reads images from FITS files.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "compute/base/geometry.h"

namespace warpglass {

/// Judges by the file's first bytes, or else by its name. Throws InputError if it cannot be read.
bool is_fits(const std::filesystem::path& path);
/// Whether the first data in a FITS file are an image, and not a table.
bool starts_with_image(const std::filesystem::path& path);

struct FitsImage {
  Size size;
  Size first;                  ///< The column and row of the first value, counted from 1 as FITS does.
  std::vector<double> values;  ///< They are scaled, and stored row by row. A blank pixel is NaN.
};

/// Reads the first image in a file, which may be compressed, or only the columns and rows that `region`
/// names. Throws InputError, naming the file. More than `max_pixels` are refused before any is read.
FitsImage read_fits_image(const std::filesystem::path& path, const std::optional<Rectangle>& region,
                          std::size_t max_pixels);

}  // namespace warpglass
