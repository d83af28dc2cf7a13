#include "compute/lessons/divergence/tiles.h"

#include <numeric>

#include "compute/lessons/divergence/adaptive.h"

namespace warpglass::lessons {

Subdivision::Subdivision(std::span<const int> turns, int side) {
  const auto examine = [&](LeafTile tile) {
    const auto at = [&](int x, int y) { return turns[(tile.y + y) * side + tile.x + x]; };
    tile.is_filled = true;
    for (int i = 0; i < tile.side; ++i) {
      for (const int found : {at(i, 0), at(i, tile.side - 1), at(0, i), at(tile.side - 1, i)}) {
        lane_turns += found;
        tile.is_filled = tile.is_filled && found == at(0, 0);
      }
    }
    launches += tile.is_filled ? 0 : 1;
    return tile;
  };
  const int large = side / first_tiles;
  const int small = large / tile_split;
  for (int i = 0; i < first_tiles * first_tiles; ++i) {
    const LeafTile first = examine({i % first_tiles * large, i / first_tiles * large, large, false, true});
    if (first.is_filled) tiles.push_back(first);
    for (int k = 0; k < tile_split * tile_split && !first.is_filled; ++k) {
      const LeafTile tile = tiles.emplace_back(
          examine({first.x + k % tile_split * small, first.y + k / tile_split * small, small}));
      for (int y = tile.y; y < tile.y + small && !tile.is_filled; ++y) {
        const std::span row = turns.subspan(y * side + tile.x, small);
        lane_turns += std::accumulate(row.begin(), row.end(), 0.0);
      }
    }
  }
}

}  // namespace warpglass::lessons
