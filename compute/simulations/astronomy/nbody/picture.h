#pragma once

#include <deque>

#include "compute/simulations/astronomy/nbody/particles.h"

namespace warpglass::nbody {

/// Where the first few bodies have been.
class Trails {
 public:
  explicit Trails(std::size_t count) : count_(count), length_(count > 1000 ? 24 : (count > 10 ? 48 : 400)) {}

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] bool is_due(double time, double trail_time) const {
    return count_ > 0 && (moments_.empty() || time >= latest_ + trail_time / static_cast<double>(length_));
  }
  void add(double time, std::span<const Particle> particles);
  [[nodiscard]] std::size_t bytes() const { return count_ * length_ * sizeof(Vector3); }

  [[nodiscard]] std::size_t length() const { return length_; }
  /// Counted back from the latest. Beyond the first, it is the first.
  [[nodiscard]] const Vector3& place(std::size_t body, std::size_t age) const {
    return moments_[std::min(age, moments_.size() - 1)]->at(body);
  }

 private:
  std::size_t count_;
  std::size_t length_;
  double latest_ = 0;
  std::deque<std::shared_ptr<const std::vector<Vector3>>> moments_;
};

/// The cube that is shown.
struct Stage {
  Vector3 centre;
  double width;
};

/// The bodies as sprites, coloured by `values`; and on a grid, the mean of those as seen along z.
Field starry_field(Device& device, const FieldInfo& info, const FieldInfo& sprite_info, const Stage& stage,
                   std::span<const Particle> particles, std::span<const float> values, const Trails& trails);
/// Mass for each unit of area, seen along z.
Field density_field(Device& device, const FieldInfo& info, const Stage& stage,
                    std::span<const Particle> particles);

}  // namespace warpglass::nbody
