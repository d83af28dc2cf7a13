// Divides the work of counting pairs into jobs, each between one tile of points and a range of others.
#pragma once

#include "compute/simulations/astronomy/correlation/pairs/bins.h"
#include "compute/simulations/astronomy/correlation/pairs/points.h"

namespace warpglass::correlation {

/// One kind of pair, such as DR.
struct PairType {
  std::string name;
  Role first;
  Role second;
};

/// All that is fixed about a count of pairs: its points, its bins, its tiles and the jobs that cover every
/// pair once. A tile is a node of a catalogue's tree, so it is compact, and lies in one jackknife region.
struct Tiling {
  static constexpr int max_in_tile = 512;
  static constexpr int max_others_in_job = 8 * max_in_tile;

  struct Tile {
    Role role;
    int region;
    const KdTree::Node* node;
  };

  /// Throws InputError.
  Tiling(std::shared_ptr<const Survey> whole_survey, int tile_size);

  /// Each type of pair has a histogram for every two regions. Pairs by acos come after the last type.
  [[nodiscard]] int histogram_of(std::size_t type, int region, int other) const {
    return (static_cast<int>(type) * survey->regions + region) * survey->regions + other;
  }
  [[nodiscard]] std::size_t entries_in_histogram() const {
    return words_in_histogram(rules) / WORDS_PER_ENTRY;
  }

  /// Adds the jobs in which that tile takes its turn.
  void add_jobs(const Tile& tile, std::vector<PairJob>& jobs) const;
  /// Adds a pair to a histogram, in the bin that double gives it.
  void settle(int first, int second, std::span<HistogramEntry> histogram) const;

  std::shared_ptr<const Survey> survey;
  Bins bins;
  KernelPoints points;
  std::vector<PairType> types;
  PairRules rules{};
  std::vector<SafeRange> ranges;
  int tile_points;
  /// Nodes that are further apart than this have no job. With brute force it is unlimited.
  double reach = unlimited;
  /// They are in the order of their turns, which sweeps across the sky through all the catalogues together.
  std::vector<Tile> tiles;
};

double pairs_in(const PairJob& job);

}  // namespace warpglass::correlation
