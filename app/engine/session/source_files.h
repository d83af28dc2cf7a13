// What a session keeps for the file that its editor shows: a watch on it, and a copy of the unsaved edits.
#pragma once

#include <chrono>
#include <optional>

#include "app/scene/scene.h"
#include "compute/data/listing.h"

namespace warpglass {

/// What Listing::checksum_key holds for edits that begin now.
std::string checksum_of(const Listing& listing);

class SourceFiles {
 public:
  enum class Change : std::uint8_t { not_checked, none, known, fresh };

  /// Says whether the listing's files differ on disk. It looks ten times a second at most.
  Change check(const Listing& listing, std::chrono::steady_clock::time_point now);

  /// Keeps the scene's edits to the file in the state folder, so that they outlast the program. If the file
  /// has just been opened and edits are waiting there, returns the values that bring them back.
  Values keep_edits(const Scene& scene, int opening, const Listing& listing);

 private:
  std::chrono::steady_clock::time_point checked_at_;
  std::string reported_stamps_;
  std::pair<int, std::filesystem::path> kept_for_;
  std::string kept_code_;
};

}  // namespace warpglass
