// Writes a field as a FITS image.
#pragma once

#include <filesystem>
#include <span>

#include "compute/data/snapshot.h"

namespace warpglass {

/// A line of a FITS header. Its text must be ASCII.
struct FitsCard {
  std::string key;
  Value value;  ///< The card is left out if this is a number that is not finite.
  std::string comment;
};

/// Writes a float32 image with its world coordinates, and adds `cards` to its header. Any thread may call it.
/// Throws RunError.
void write_fits(const std::filesystem::path& path, const Field& field, std::span<const FitsCard> cards);

}  // namespace warpglass
