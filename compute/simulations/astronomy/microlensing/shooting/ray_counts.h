// The map as it accumulates on the device: a count of rays for each pixel.
#pragma once

#include "compute/device/buffer.h"

namespace warpglass::microlensing {

/// Each count has 62 bits. The upper word takes no memory until it could be needed.
class RayCounts {
 public:
  static constexpr double max_rays_in_launch = 3 * 0x1p30;

  /// The counts on their way from one device to another.
  struct OnHost {
    double largest_possible = 0;
    std::vector<unsigned> counts;
    std::vector<unsigned> carried;
  };

  RayCounts(Device& device, int pixels);
  RayCounts(const RayCounts& other);
  RayCounts& operator=(const RayCounts&) = delete;
  ~RayCounts() = default;

  /// Returns the 32-bit counters, once sure that none can overflow in that many more rays.
  Buffer<unsigned>& with_room_for(double rays);
  [[nodiscard]] OnHost download();
  void add(const OnHost& other);
  /// The magnification: counts over `unlensed_count`, pooled into `bins` × `bins` values.
  [[nodiscard]] Buffer<float> map(int bins, double unlensed_count) const;

  [[nodiscard]] Device& device() const { return counts_.device(); }
  [[nodiscard]] std::size_t bytes() const { return counts_.bytes() + carried_.bytes(); }

 private:
  void carry();

  int pixels_;
  double largest_possible_ = 0;
  Buffer<unsigned> counts_;
  Buffer<unsigned> carried_;
};

}  // namespace warpglass::microlensing
