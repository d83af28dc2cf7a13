// Walks a BlockLayout, both for kernels with a thread for each cell and for those whose warps march along
// strips.
#include "compute/analysis/profiling/warps.h"

#include <algorithm>
#include <array>

namespace warpglass {

CellRect CellRect::within(CellRect bounds) const {
  const int left = std::max(x, bounds.x);
  const int bottom = std::max(y, bounds.y);
  return {left, bottom, std::min(x + columns, bounds.x + bounds.columns) - left,
          std::min(y + rows, bounds.y + bounds.rows) - bottom};
}

void for_each_block(const BlockLayout& layout, CellRect region,
                    const std::function<void(int, CellRect)>& visit) {
  if (region.empty() || layout.blocks == 0) return;
  const auto [width, height] = layout.block;
  const int first_row = layout.first_row + region.y;
  for (int band = first_row / height; band <= (first_row + region.rows - 1) / height; ++band) {
    const std::int64_t start = std::int64_t{band} * layout.band_pitch;
    for (std::int64_t block = (start + region.x) / width;
         block <= (start + region.x + region.columns - 1) / width; ++block) {
      visit(layout.first_block + static_cast<int>(block),
            {static_cast<int>(block * width - start), band * height - layout.first_row, width, height});
    }
  }
}

void for_each_warp(const BlockLayout& layout, CellRect block,
                   const std::function<void(int, std::span<const CellRect>)>& visit) {
  if (layout.warp_columns > 0) {
    const int across = block.columns / layout.warp_columns;
    for (int row = 0; row < block.rows; ++row) {
      for (int strip = 0; strip < across; ++strip) {
        visit(row / layout.warp_rows * across + strip,
              std::array{
                  CellRect{block.x + strip * layout.warp_columns, block.y + row, layout.warp_columns, 1}});
      }
    }
    return;
  }
  // Threads are counted along x first, and each 32 of them are a warp.
  std::array<CellRect, warp_size> pieces;
  for (int first = 0; first < layout.threads; first += warp_size) {
    const int end = std::min(first + warp_size, layout.threads);
    std::size_t count = 0;
    for (int thread = first; thread < end; thread += pieces.at(count++).columns) {
      const int x = thread % block.columns;
      pieces.at(count) = {block.x + x, block.y + thread / block.columns,
                          std::min(block.columns - x, end - thread), 1};
    }
    visit(first / warp_size, std::span(pieces).first(count));
  }
}

std::vector<BlockRun> modelled_schedule(int blocks) {
  std::vector<BlockRun> runs(blocks);
  for (int block = 0; block < blocks; ++block) {
    const int wave = block / modelled_wave;
    runs[block] = {static_cast<float>(wave), static_cast<float>(wave + 1), block % modelled_sm_count};
  }
  return runs;
}

}  // namespace warpglass
