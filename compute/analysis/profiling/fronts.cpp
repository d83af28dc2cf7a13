// Finds the warps that diverge at a shoreline or a shock. The device marks the cells, and the host walks the
// warps.
#include "compute/analysis/profiling/inspection.h"

#include <bit>

#include "compute/analysis/profiling/front_kernels.h"
#include "compute/device/launch.h"

namespace warpglass {
namespace {

int count_bits(std::span<const unsigned> row, int first, int end) {
  int count = 0;
  while (first < end) {
    const int taken = std::min(32 - first % 32, end - first);
    count += std::popcount(row[first / 32] >> first % 32 << (32 - taken));
    first += taken;
  }
  return count;
}

}  // namespace

const char* field_of(Front front) { return front == Front::shock ? "pressure" : "depth"; }

FrontWarps find_front_warps(const Field& field, Front front, const BlockLayout& layout) {
  Device& device = field.values->device();
  const Size threads{(field.size.x + 31) / 32, field.size.y};
  Buffer<unsigned> on_device(device, threads.count());
  launch<mark_fronts>(
      device, threads, field.size.x, field.size.y, static_cast<Index>(field.layers / 2 * field.size.count()),
      front == Front::shock ? 1 : 0, static_cast<float>(1e-4 * field.range.high), *field.values, on_device);
  const std::vector<unsigned> words = on_device.download();

  FrontWarps found;
  const CellRect all{0, 0, field.size.x, field.size.y};
  const std::function visit = [&](int /*warp*/, std::span<const CellRect> pieces) {
    int lanes = 0;
    int marked = 0;
    for (const CellRect piece : pieces) {
      const CellRect part = piece.within(all);
      if (part.empty()) continue;
      lanes += part.columns;
      marked += count_bits(std::span(words).subspan(static_cast<std::size_t>(part.y) * threads.x), part.x,
                           part.x + part.columns);
    }
    found.warps += lanes > 0 ? 1 : 0;
    if (marked == 0 || marked == lanes) return;
    ++found.count;
    for (const CellRect piece : pieces) {
      if (!piece.within(all).empty()) found.cells.push_back(piece.within(all));
    }
  };
  for_each_block(layout, all, [&](int /*number*/, CellRect block) { for_each_warp(layout, block, visit); });
  return found;
}

}  // namespace warpglass
