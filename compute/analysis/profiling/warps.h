// Which cells belong to which block, and to which warp.
#pragma once

#include <span>

#include "compute/device/launch_log.h"

namespace warpglass {

struct Cells {
  int x = 0;
  int y = 0;
  int columns = 0;
  int rows = 0;

  [[nodiscard]] bool empty() const { return columns <= 0 || rows <= 0; }
  [[nodiscard]] Cells within(Cells bounds) const;
  bool operator==(const Cells&) const = default;
};

/// Calls visit(number, cells) for each block that has cells in `region`. Those at an edge reach past it.
void for_each_block(const BlockLayout& layout, Cells region, const std::function<void(int, Cells)>& visit);

/// Calls visit(warp, pieces) for each set of cells that one of the block's warps works on at one time.
void for_each_warp(const BlockLayout& layout, Cells block,
                   const std::function<void(int, std::span<const Cells>)>& visit);

/// Blocks of equal length, dealt out in order to the modelled GPU. Times count waves.
std::vector<BlockRun> modelled_schedule(int blocks);

}  // namespace warpglass
