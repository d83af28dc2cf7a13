#include "compute/numerics/finite_volume/strips.h"

#include <algorithm>
#include <cmath>

namespace warpglass {
namespace {

int pieces(int length, int each) { return (length + each - 1) / each; }

/// How many of `length` rows a strip should march along. It spends about one row's work on starting, so long
/// ones waste less. But blocks run in waves, and the GPU idles in a last wave that is not full; and a small
/// grid must be cut finely, or most of the GPU has nothing to do. This takes the length with the least time.
int strip_length(int length, int blocks_across, int wave) {
  const auto time_of = [&](int strip) {
    const double waves = blocks_across * (1.0 * pieces(length, strip)) / wave;
    // Blocks drift apart, so after a few waves the last is about half wasted however full it is.
    return (strip + 1.5) * (waves < 3 ? std::ceil(waves) : waves + 0.5);
  };
  int best = std::max(2, pieces(length, 65'535));
  for (int strip = best; strip <= 36; ++strip) best = time_of(strip) < time_of(best) ? strip : best;
  return best;
}

}  // namespace

Strips flat_strips(Size cells, int reach, int warps, int wave) {
  const int columns = warp_size - 2 * reach;
  const int across = pieces(cells.x, columns * warps);
  const int length = strip_length(cells.y, across, wave);
  BlockLayout layout = plain_layout(cells, {columns * warps, length});
  layout.threads = warp_size * warps;
  layout.warp_columns = columns;
  layout.warp_rows = length;
  return {{across, pieces(cells.y, length)}, length, layout};
}

Strips solid_strips(Size3 cells, int reach, int warps, int wave) {
  const int columns = warp_size - 2 * reach;
  const int pitch = cells.x + 2 * reach;
  const int across = pieces(pieces(cells.y, warps) * pitch - 2 * reach, columns);
  const int length = strip_length(cells.z, across, wave);
  return {{across, pieces(cells.z, length)},
          length,
          {.items = {cells.x, cells.y},
           .block = {columns, warps},
           .threads = warp_size * warps,
           .blocks = across * pieces(cells.z, length),
           .band_pitch = pitch,
           .warp_columns = columns,
           .first_block = cells.z / 2 / length * across}};
}

}  // namespace warpglass
