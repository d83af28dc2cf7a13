// Maps the blocks and warps of a launch to the cells that they work on.
#pragma once

#include <span>

#include "compute/device/launch_log.h"

namespace warpglass {

/// A rectangle of cells.
struct CellRect {
  int x = 0;
  int y = 0;
  int columns = 0;
  int rows = 0;

  [[nodiscard]] bool empty() const { return columns <= 0 || rows <= 0; }
  [[nodiscard]] CellRect within(CellRect bounds) const;
  bool operator==(const CellRect&) const = default;
};

/// Calls visit(number, cells) for each block that has cells in `region`. Those at an edge reach past it.
void for_each_block(const BlockLayout& layout, CellRect region,
                    const std::function<void(int, CellRect)>& visit);

/// Calls visit(warp, pieces) for each set of cells that one of the block's warps works on at one time.
void for_each_warp(const BlockLayout& layout, CellRect block,
                   const std::function<void(int, std::span<const CellRect>)>& visit);

/// A schedule for a device that cannot report one: blocks of equal length, dealt out in order to the modelled
/// GPU. Its times count waves.
std::vector<BlockRun> modelled_schedule(int blocks);

}  // namespace warpglass
