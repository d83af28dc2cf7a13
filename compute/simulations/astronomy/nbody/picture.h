// The pictures of the bodies: Points with trails, made on the device, and Fields of them as seen along z.
#pragma once

#include <span>

#include "compute/data/snapshot.h"
#include "compute/device/copied_buffer.h"
#include "compute/simulations/astronomy/nbody/gravity.h"

namespace warpglass::nbody {

/// The cube that is shown.
struct ViewBox {
  Vector3 centre;
  double width;
};

/// Where the first few bodies have been, in a ring buffer on the device. A copy is a checkpoint.
class Trails {
 public:
  explicit Trails(int count) : count_(count), length_(count > 1000 ? 24 : (count > 10 ? 48 : 400)) {}

  [[nodiscard]] bool is_due(double time, double trail_time) const {
    return count_ > 0 && (recorded_ == 0 || time >= latest_time_ + trail_time / length_);
  }
  void record(double time, const Gravity& gravity, const Vector3& centre);
  /// Gives `points` the trails that end at its vertices.
  void add_to(Points& points) const;
  [[nodiscard]] std::size_t bytes() const { return ring_->bytes(); }

 private:
  int count_;
  int length_;
  int recorded_ = 0;
  double latest_time_ = 0;
  CopiedBuffer<float> ring_;
};

/// The bodies, coloured by `values`; or by their speeds, if that is null.
Points points_of(const Gravity& gravity, const OutputInfo& info, const ViewBox& box,
                 const Buffer<float>* values, const Trails& trails);
/// The mean of `values` over the bodies in each cell.
Field mean_field(Device& device, const OutputInfo& info, const ViewBox& box,
                 std::span<const Particle> particles, std::span<const float> values);
/// The mass in each unit of area.
Field density_field(Device& device, const OutputInfo& info, const ViewBox& box,
                    std::span<const Particle> particles);

}  // namespace warpglass::nbody
