#pragma once

#include "compute/device/buffer.h"

namespace warpglass::microlensing {

/// How many rays have landed in each pixel, in 62 bits. The upper ones take no memory until they could
/// matter.
class RayCounts {
 public:
  static constexpr double max_rays_in_launch = 3 * 0x1p30;

  RayCounts(Device& device, int pixels);
  RayCounts(const RayCounts& other);
  RayCounts& operator=(const RayCounts&) = delete;
  ~RayCounts() = default;

  /// The counters, with room for that many more rays in any one.
  Buffer<unsigned>& with_room_for(double rays);
  /// Counts over `unlensed_count`, pooled into `bins` a side.
  [[nodiscard]] Buffer<float> map(int bins, double unlensed_count) const;

  [[nodiscard]] Device& device() const { return counts_.device(); }
  [[nodiscard]] std::size_t bytes() const { return counts_.bytes() + carried_.bytes(); }

 private:
  int pixels_;
  double largest_possible_ = 0;
  Buffer<unsigned> counts_;
  Buffer<unsigned> carried_;
};

}  // namespace warpglass::microlensing
