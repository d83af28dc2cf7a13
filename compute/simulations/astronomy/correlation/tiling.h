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
  static constexpr int longest_run = 16 * max_in_tile;

  /// The regions have equal numbers of randoms.
  Tiling(const Sky& sky, int regions, int tile_points);

  /// Galaxies, and then randoms.
  [[nodiscard]] std::span<const Direction> points() const { return points_; }
  [[nodiscard]] int galaxies() const { return galaxies_; }
  [[nodiscard]] int regions() const { return static_cast<int>(in_region_[0].size()); }
  /// Of galaxies if `kind` is 0, or of randoms if it is 1.
  [[nodiscard]] double count_in(int kind, int region) const { return in_region_.at(kind)[region]; }

  /// DD, DR and RR are 0, 1 and 2. Each has a histogram for every two regions.
  [[nodiscard]] int histogram_of(int kinds, int region, int other) const {
    return (kinds * regions() + region) * regions() + other;
  }
  [[nodiscard]] int histograms() const { return 3 * regions() * regions(); }

  /// Tiles take their turns across the sky, galaxies and randoms together.
  [[nodiscard]] int turns() const { return static_cast<int>(turns_.size()); }
  /// Adds the jobs that pair that turn's tile with itself and with every later one that comes within `reach`,
  /// as a chord.
  void add_jobs(int turn, double reach, std::vector<PairJob>& jobs) const;
  /// How many points of a kind have had their turn before that one.
  [[nodiscard]] int done_before(int turn, int kind) const;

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
  struct Turn {
    int tile;
    std::array<int, 2> next;  ///< The first tile of each kind that has not had its turn before this.
  };

  std::vector<Direction> points_;
  int galaxies_;
  std::array<std::vector<double>, 2> in_region_;
  std::vector<Tile> tiles_;
  std::array<int, 2> end_tile_{};
  std::vector<Box> groups_;  ///< Each round a few dozen tiles, to skip them together.
  std::vector<Turn> turns_;
};

}  // namespace warpglass::correlation
