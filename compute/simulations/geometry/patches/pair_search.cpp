// The host's side of the search. A level is three launches and a scan, and only its two counts come back.
#include "compute/simulations/geometry/patches/pair_search.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "compute/device/launch.h"
#include "compute/device/primitives/primitives.h"

namespace warpglass::patches {
namespace {

/// The buffer loses its contents if it has to grow.
template <class T>
void make_room(Device& device, Buffer<T>& buffer, int count) {
  const auto wanted = static_cast<std::size_t>(std::max(count, 4096));
  if (buffer.size() >= wanted) return;
  buffer = {};
  buffer = Buffer<T>(device, std::bit_ceil(wanted));
}

}  // namespace

double Refinement::tested() const {
  double sum = 0;
  for (const LevelCount& level : levels) sum += level.tested;
  return sum;
}

double PairSearch::max_bytes(int levels, int max_pairs) {
  const double pairs = std::min<double>(max_pairs, std::pow(16, levels));
  const double cells = 2 * std::min(pairs, std::pow(4, levels));
  const double per_pair = 2 * sizeof(PatchCellPair) + 32 * sizeof(unsigned) + sizeof(CrossingSeed);
  const double per_cell = 4.0 * sizeof(CellHull) + (8.0 + levels) * sizeof(unsigned);
  // A buffer may be up to twice as large as it need be.
  return 2 * (pairs * per_pair + cells * per_cell);
}

Refinement PairSearch::refine(std::span<const BezierPatch> patches, int levels) {
  const auto count = static_cast<int>(patches.size());
  cells_.resize(std::max<std::size_t>(cells_.size(), levels + 1));
  make_room(*device_, nets_, count * PATCH_FLOATS);
  make_room(*device_, cells_[0], 2);
  make_room(*device_, pairs_, 1);
  nets_.upload(control_floats(patches, {}));
  cells_[0].upload(std::array{patch_cell(0, 0, 0), patch_cell(1, 0, 0)});
  pairs_.upload(std::array{PatchCellPair{0, count - 1}});

  Refinement refinement{{{.pairs = 1, .cells = count}}};
  while (refinement.last_level() < levels && !refinement.is_clear() && refinement.overflow == 0)
    add_level(refinement);
  return refinement;
}

void PairSearch::add_level(Refinement& refinement) {
  const int level = refinement.last_level() + 1;
  const int quarters = 4 * refinement.levels.back().cells;
  const int candidates = 16 * refinement.levels.back().pairs;
  const Buffer<unsigned>& cells = cells_[level - 1];
  make_room(*device_, hulls_, quarters);
  make_room(*device_, flags_, quarters + candidates);
  make_room(*device_, ranks_, quarters + candidates);
  launch<bound_cell_quarters>(*device_, {quarters, 1}, nets_, cell_width(level), cells, hulls_, flags_);
  launch<test_cell_pairs>(*device_, {candidates, 1}, quarters, cells, pairs_, hulls_, flags_);

  const auto survivors = static_cast<int>(exclusive_scan(flags_, ranks_, quarters + candidates));
  const auto kept_cells = static_cast<int>(ranks_.download(quarters, 1).front());
  const int kept_pairs = survivors - kept_cells;
  if (kept_pairs > max_pairs_) {
    refinement.overflow = kept_pairs;
    return;
  }
  make_room(*device_, cells_[level], kept_cells);
  make_room(*device_, next_pairs_, kept_pairs);
  launch<keep_surviving_pairs>(*device_, {quarters + candidates, 1}, quarters, flags_, ranks_, cells, pairs_,
                               cells_[level], next_pairs_);
  std::swap(pairs_, next_pairs_);
  refinement.levels.push_back({.tested = candidates, .pairs = kept_pairs, .cells = kept_cells});
}

std::vector<CrossingSeed> PairSearch::seeds(const Refinement& latest) {
  const int count = latest.levels.back().pairs;
  make_room(*device_, seeds_, count);
  launch<seek_patch_crossings>(*device_, {count, 1}, nets_, cell_width(latest.last_level()),
                               cells_[latest.last_level()], pairs_, seeds_);
  return seeds_.download(0, count);
}

std::vector<unsigned> PairSearch::cells(const Refinement& latest, int level) const {
  return cells_[level].download(0, latest.levels[level].cells);
}

}  // namespace warpglass::patches
