// Multi-start minimisation: many independent Nelder–Mead simplexes, on the host and on a device.
#pragma once

#include "compute/core/batch_sizer.h"
#include "compute/simulations/minimise/simplex/device_batch.h"

namespace warpglass::minimise {

/// Where many simplexes start, and when they start again.
struct Starts {
  /// A plane of two axes through a point. One simplex starts from each of its pixels.
  struct Map {
    int across = 0;
    int up = 1;
    Coordinates through{};
    bool operator==(const Map&) const = default;
  };

  int count = 1;
  double step = 1;
  unsigned seed = 1;
  RestartRule restart = RestartRule::never;
  double spread = 1;  ///< Random starts lie in this central fraction of the bounds.
  /// If set, this replaces random starts. It is the largest square of at most `count` pixels.
  std::optional<Map> map;

  [[nodiscard]] StartRules rules(const Problem& problem) const;
  [[nodiscard]] int simplex_count(const Problem& problem) const;
};

/// Many simplexes that advance in rounds. In a round, each evaluates the function once. Those that are drawn
/// run on the host. If there are many more, the rest run on the device.
class MultiStart {
 public:
  /// Throws InputError if they would not fit in memory.
  MultiStart(const Objective& objective, const Starts& starts, std::size_t drawn);
  /// Polishes `points`. One simplex starts from each, stays within the bounds, and converges to the last
  /// digits that double precision can find.
  MultiStart(const Objective& objective, std::span<const Sample> points, const Coordinates& steps,
             std::size_t drawn);

  /// Runs one batch of rounds, going no further than `fraction` of the whole.
  void advance(double fraction, Seconds budget);

  [[nodiscard]] bool finished() const { return host_.finished() && (!device_ || device_->finished()); }
  /// This grows with the logarithm of the rounds. A simplex crosses the landscape in its first dozen moves,
  /// and spends the rest on digits that nobody can see.
  [[nodiscard]] double fraction_done() const;
  [[nodiscard]] std::int64_t rounds() const { return rounds_; }
  [[nodiscard]] double evaluations() const {
    return host_.evaluations() + (device_ ? device_->evaluations() : 0);
  }
  [[nodiscard]] double bytes() const;

  /// The lowest value that each simplex has found.
  [[nodiscard]] std::vector<double> values() const;
  /// The lowest point that each simplex has found, with its value.
  [[nodiscard]] std::vector<Sample> best_samples() const;
  [[nodiscard]] Sample best_sample(std::size_t index) const;

  [[nodiscard]] const SimplexBatch& on_host() const { return host_; }

 private:
  void run(int rounds);

  Objective objective_;
  SimplexBatch host_;
  std::optional<DeviceSimplexBatch> device_;
  double usual_rounds_;
  std::int64_t rounds_ = 0;
  BatchSizer batches_;
};

/// A fraction done that grows with the logarithm of `count`, and reaches 0.98 at the `usual` count.
double fraction_by_logarithm(double count, double usual);

}  // namespace warpglass::minimise
