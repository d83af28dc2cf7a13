#pragma once

#include <filesystem>
#include <span>

#include "compute/data/snapshot.h"

namespace warpglass {

/// A line of a FITS header. Its text must be ASCII.
struct FitsCard {
  std::string key;
  Value value;  ///< Left out if it is a number that is not finite.
  std::string comment;
};

/// A float32 image with its world coordinates, and more cards. Any thread may call it. Throws RunError.
void write_fits(const std::filesystem::path& path, const Field& field, std::span<const FitsCard> cards);

}  // namespace warpglass
