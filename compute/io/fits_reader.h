#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "compute/base/geometry.h"

namespace warpglass {

/// By its first bytes, or else its name. Throws InputError if it cannot be read.
bool is_fits(const std::filesystem::path& path);
/// Whether the first data in a FITS file are an image, and not a table.
bool starts_with_image(const std::filesystem::path& path);

struct FitsImage {
  Size size;
  Size first;                  ///< The column and row of the first value, counted from 1 as FITS does.
  std::vector<double> values;  ///< Row by row, scaled; NaN where a pixel is blank.
};

/// The first image in a file, which may be compressed; or the columns and rows of it that `region` names.
/// Throws InputError, naming the file; and before reading any, if that is more than `max_pixels`.
FitsImage read_fits_image(const std::filesystem::path& path, const std::optional<Rectangle>& region,
                          std::size_t max_pixels);

}  // namespace warpglass
