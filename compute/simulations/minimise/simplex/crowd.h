#pragma once

#include "compute/core/batch_sizer.h"
#include "compute/simulations/minimise/simplex/device_swarm.h"

namespace warpglass::minimise {

/// Where many simplexes start, and when they start again.
struct Starts {
  /// The pixels of a map of two axes, through a point.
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
  double spread = 1;       ///< The share of the bounds, about their middle, in which random starts lie.
  std::optional<Map> map;  ///< In place of random starts. It has the largest square of pixels within `count`.

  [[nodiscard]] SeekerRules rules(const Problem& problem) const;
  [[nodiscard]] int seekers(const Problem& problem) const;
};

/// Many simplexes that move in step. Those that are drawn are on the host; if there are many more, the rest
/// are on the device.
class Crowd {
 public:
  /// Throws InputError if they would not fit.
  Crowd(const Objective& objective, const Starts& starts, std::size_t drawn);
  /// Polishers: one from each point, confined to the bounds, and to the last digits that a double can find.
  Crowd(const Objective& objective, std::span<const Sample> points, const Coordinates& steps,
        std::size_t drawn);

  /// One batch of rounds, going no further than `share`.
  void advance(double fraction, Seconds budget);

  [[nodiscard]] bool finished() const { return host_.finished() && (!device_ || device_->finished()); }
  /// Grows with the logarithm of the rounds: a simplex crosses the landscape in its first dozen moves, and
  /// spends the rest on digits that nobody can see.
  [[nodiscard]] double fraction_done() const;
  [[nodiscard]] std::int64_t rounds() const { return rounds_; }
  [[nodiscard]] double evaluations() const {
    return host_.evaluations() + (device_ ? device_->evaluations() : 0);
  }
  [[nodiscard]] double bytes() const;

  /// The lowest value that each has found; the same with their places; and one of those.
  [[nodiscard]] std::vector<double> values() const;
  [[nodiscard]] std::vector<Sample> standings() const;
  [[nodiscard]] Sample standing(std::size_t seeker) const;

  [[nodiscard]] const Swarm& on_host() const { return host_; }

 private:
  void run(int rounds);

  Objective objective_;
  Swarm host_;
  std::optional<DeviceSwarm> device_;
  double usual_rounds_;
  std::int64_t rounds_ = 0;
  BatchSizer batches_;
};

/// A share of a run that grows with the logarithm of `count`, and reaches 0.99 at about the usual count.
double fraction_by_logarithm(double count, double usual);

}  // namespace warpglass::minimise
