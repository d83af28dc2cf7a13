// PairSearch: refines pairs of cells on the device, level by level, and keeps those that may meet.
#pragma once

#include <span>
#include <vector>

#include "compute/device/buffer.h"
#include "compute/numerics/bezier/bezier_patch.h"
#include "compute/simulations/geometry/patches/pair_kernels.h"

namespace warpglass::patches {

/// The side of a cell, in u and in v.
inline float cell_width(int level) { return 1.0F / static_cast<float>(1 << level); }

struct LevelCount {
  int tested = 0;  ///< The candidates: 16 for each pair that survived the level before.
  int pairs = 0;   ///< Those that survived.
  int cells = 0;   ///< The cells that are in some surviving pair.
};

struct Refinement {
  /// From level 0 on. It ends early at a level with no pairs, or before one with too many.
  std::vector<LevelCount> levels;
  int overflow = 0;  ///< How many pairs that next level had, or 0.

  [[nodiscard]] int last_level() const { return static_cast<int>(levels.size()) - 1; }
  [[nodiscard]] bool is_clear() const { return levels.back().pairs == 0; }
  [[nodiscard]] double tested() const;
};

/// Its buffers only ever grow, so a search like the one before allocates none of them.
class PairSearch {
 public:
  PairSearch(Device& device, int max_pairs) : device_(&device), max_pairs_(max_pairs) {}

  /// The most device memory that a search can need.
  static double max_bytes(int levels, int max_pairs);

  /// Searches one patch against itself, or two against each other. They lie in the ball of radius 1.
  Refinement refine(std::span<const BezierPatch> patches, int levels);

  // These two read what the latest refine() left on the device.
  [[nodiscard]] std::vector<CrossingSeed> seeds(const Refinement& latest);
  [[nodiscard]] std::vector<unsigned> cells(const Refinement& latest, int level) const;

 private:
  void add_level(Refinement& refinement);

  Device* device_;
  int max_pairs_;
  Buffer<float> nets_;
  std::vector<Buffer<unsigned>> cells_;  ///< A list for each level.
  Buffer<PatchCellPair> pairs_;
  Buffer<PatchCellPair> next_pairs_;
  Buffer<CellHull> hulls_;
  Buffer<unsigned> flags_;
  Buffer<unsigned> ranks_;
  Buffer<CrossingSeed> seeds_;
};

}  // namespace warpglass::patches
