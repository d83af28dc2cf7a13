#pragma once

#include <span>
#include <vector>

namespace warpglass::lessons {

/// A tile that the adaptive kernel does not cut further.
struct LeafTile {
  int x = 0;
  int y = 0;
  int side = 0;
  bool is_filled = false;  ///< From its border alone.
  bool is_first = false;   ///< It was never cut.
};

/// What the adaptive kernel would make of a picture whose turns are known.
struct Subdivision {
  Subdivision(std::span<const int> turns, int side);

  std::vector<LeafTile> tiles;
  int launches = 0;       ///< By the GPU itself.
  double lane_turns = 0;  ///< On borders, and in the tiles that are not filled.
};

}  // namespace warpglass::lessons
