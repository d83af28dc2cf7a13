// Divides the work of counting pairs into jobs, each between one tile of points and a range of others.
#pragma once

#include "compute/simulations/astronomy/correlation/pair_kernels.h"
#include "compute/simulations/astronomy/correlation/sky.h"

namespace warpglass::correlation {

/// The points in the order of their cells, cut into tiles, and the jobs that cover every pair of them once.
///
/// The cells are those of a cubic grid round the sphere, taken along Morton's curve, so that any run of
/// points is a few compact patches of sky. The points of a tile are all galaxies or all randoms, and in one
/// jackknife region.
class Tiling {
 public:
  static constexpr int max_in_tile = 512;
  static constexpr int max_others_in_job = 16 * max_in_tile;

  /// The regions have equal numbers of randoms.
  Tiling(const Sky& sky, int regions, int tile_points);

  /// All the galaxies, followed by all the randoms.
  [[nodiscard]] std::span<const Direction> points() const { return points_; }
  [[nodiscard]] int galaxies() const { return galaxies_; }
  [[nodiscard]] int regions() const { return static_cast<int>(in_region_[0].size()); }
  /// The number of points in a region: galaxies if `kind` is 0, or randoms if it is 1.
  [[nodiscard]] double count_in(int kind, int region) const { return in_region_.at(kind)[region]; }

  /// `pair_type` is 0 for DD, 1 for DR and 2 for RR. Each has a histogram for every two regions.
  [[nodiscard]] int histogram_of(int pair_type, int region, int other) const {
    return (pair_type * regions() + region) * regions() + other;
  }
  [[nodiscard]] int histograms() const { return 3 * regions() * regions(); }

  /// Each step takes one tile. The steps sweep across the sky, through galaxies and randoms together.
  [[nodiscard]] int steps() const { return static_cast<int>(schedule_.size()); }
  /// Adds the jobs that pair that step's tile with itself, and with every later tile that comes within a
  /// chord of `reach`.
  void add_jobs(int step, double reach, std::vector<PairJob>& jobs) const;
  /// How many points of a kind are in the tiles of earlier steps.
  [[nodiscard]] int points_done_before(int step, int kind) const;

 private:
  struct Box {
    Direction low{2, 2, 2};
    Direction high{-2, -2, -2};

    void add(const Direction& point);
    [[nodiscard]] bool comes_within(const Box& other, double reach) const;
  };
  struct Tile {
    int first;
    int end;
    int kind;
    int region;
    std::uint64_t cell;
    Box box;
  };
  struct Step {
    int tile;
    std::array<int, 2> next;  ///< The first tile of each kind that no earlier step has taken.
  };

  std::vector<Direction> points_;
  int galaxies_;
  std::array<std::vector<double>, 2> in_region_;
  std::vector<Tile> tiles_;
  std::array<int, 2> end_tile_{};
  std::vector<Box> supertiles_;  ///< Each bounds a few dozen tiles, so that they can be skipped together.
  std::vector<Step> schedule_;
};

}  // namespace warpglass::correlation
