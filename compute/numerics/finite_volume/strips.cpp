// Chooses the length of strip that keeps the GPU busiest.
#include "compute/numerics/finite_volume/strips.h"

#include <algorithm>
#include <cmath>

namespace warpglass {
namespace {

int divide_up(int length, int each) { return (length + each - 1) / each; }

/// How many of `length` rows one strip should cover. A strip spends about one row's work on starting, so long
/// strips waste less. But blocks run in waves, and the GPU idles in a last wave that is not full. A small
/// grid must also be cut finely, or most of the GPU has nothing to do. This picks the length that takes least
/// time.
int strip_length(int length, int blocks_across, int wave_blocks) {
  const auto time_of = [&](int strip) {
    const double waves = blocks_across * (1.0 * divide_up(length, strip)) / wave_blocks;
    // Blocks drift apart, so after a few waves the last is about half wasted however full it is.
    return (strip + 1.5) * (waves < 3 ? std::ceil(waves) : waves + 0.5);
  };
  int best = std::max(2, divide_up(length, 65'535));
  for (int strip = best; strip <= 36; ++strip) best = time_of(strip) < time_of(best) ? strip : best;
  return best;
}

}  // namespace

Strips strips_2d(Size cells, int radius, int warps, int wave_blocks) {
  const int columns = warp_size - 2 * radius;
  const int across = divide_up(cells.x, columns * warps);
  const int length = strip_length(cells.y, across, wave_blocks);
  BlockLayout layout = plain_layout(cells, {columns * warps, length});
  layout.threads = warp_size * warps;
  layout.warp_columns = columns;
  layout.warp_rows = length;
  return {{across, divide_up(cells.y, length)}, length, layout};
}

Strips strips_3d(Size3 cells, int radius, int warps, int wave_blocks) {
  const int columns = warp_size - 2 * radius;
  const int pitch = cells.x + 2 * radius;
  const int across = divide_up(divide_up(cells.y, warps) * pitch - 2 * radius, columns);
  const int length = strip_length(cells.z, across, wave_blocks);
  return {{across, divide_up(cells.z, length)},
          length,
          {.elements = {cells.x, cells.y},
           .block = {columns, warps},
           .threads = warp_size * warps,
           .blocks = across * divide_up(cells.z, length),
           .band_pitch = pitch,
           .warp_columns = columns,
           .first_block = cells.z / 2 / length * across}};
}

}  // namespace warpglass
