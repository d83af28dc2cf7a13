#pragma once

#include "compute/device/copied_buffer.h"
#include "compute/simulations/minimise/simplex/swarm.h"

namespace warpglass::minimise {

/// Seekers on a device that compiles, in float.
class DeviceSwarm {
 public:
  /// `count` of them, numbered from `first_number`.
  DeviceSwarm(const Objective& objective, const Arena& arena, const SeekerRules& rules, int first_number,
              int count);

  static double bytes_each(int dimension);
  /// The text that it compiles, after the problem's.
  static std::string source(int dimension);

  /// Each that has not finished makes that many evaluations.
  void run(int rounds);

  [[nodiscard]] bool finished() const { return std::cmp_equal(totals_[SEEKERS_FINISHED], values_->size()); }
  [[nodiscard]] double evaluations() const {
    return totals_[SEEKER_EVALUATIONS] + std::ldexp(totals_[SEEKER_EVALUATIONS + 1], 32);
  }

  /// After a round or more: each one's lowest value so far, and some of them with their places.
  [[nodiscard]] const Buffer<float>& values() const { return *values_; }
  [[nodiscard]] std::vector<Sample> standings(std::size_t first, std::size_t count) const;

 private:
  Objective objective_;
  SeekerRules rules_;
  int first_number_;
  std::shared_ptr<Program> program_;
  std::shared_ptr<const Buffer<float>> arena_;
  CopiedBuffer<unsigned> seekers_;
  CopiedBuffer<float> places_;
  CopiedBuffer<float> values_;
  CopiedBuffer<unsigned> counts_;
  std::vector<unsigned> totals_ = std::vector<unsigned>(SEEKER_COUNT_WORDS);
  bool is_new_ = true;
};

}  // namespace warpglass::minimise
