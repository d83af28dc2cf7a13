// Tracks how high a count could be, and carries its top bits into a second word before it could overflow.
#include "compute/simulations/astronomy/microlensing/shooting/ray_counts.h"

#include "compute/device/launch.h"
#include "compute/simulations/astronomy/microlensing/shooting/map_kernels.h"

namespace warpglass::microlensing {

RayCounts::RayCounts(Device& device, int pixels)
    : pixels_(pixels), counts_(device, Size{pitch_of_counts(pixels), pixels}.count()) {
  counts_.zero();
}

RayCounts::RayCounts(const RayCounts& other)
    : pixels_(other.pixels_),
      largest_possible_(other.largest_possible_),
      counts_(other.device(), other.counts_.size()),
      carried_(other.device(), other.carried_.size()) {
  counts_.copy_from(other.counts_);
  if (carried_.size() > 0) carried_.copy_from(other.carried_);
  device().finish();
}

void RayCounts::carry() {
  if (carried_.size() == 0) {
    carried_ = Buffer<unsigned>(device(), counts_.size());
    carried_.zero();
  }
  launch<carry_counts>(device(), {pixels_, pixels_}, pixels_, counts_, carried_);
  largest_possible_ = 0x1p30 - 1;
}

Buffer<unsigned>& RayCounts::with_room_for(double rays) {
  if (largest_possible_ + rays >= 0x1p32) carry();
  largest_possible_ += rays;
  return counts_;
}

RayCounts::OnHost RayCounts::download() {
  if (largest_possible_ > max_rays_in_launch) carry();
  return {largest_possible_, counts_.download(), carried_.download()};
}

void RayCounts::add(const OnHost& other) {
  Buffer<unsigned> more(device(), other.counts);
  launch<add_counts>(device(), {pixels_, pixels_}, pixels_, more, with_room_for(other.largest_possible));
  if (!other.carried.empty()) {
    carry();
    more.upload(other.carried);
    launch<add_counts>(device(), {pixels_, pixels_}, pixels_, more, carried_);
  }
  device().finish();
}

Buffer<float> RayCounts::map(int bins, double unlensed_count) const {
  Buffer<float> values(device(), Size{bins, bins}.count());
  launch<magnification_map>(device(), {bins, bins}, pixels_, bins, static_cast<float>(unlensed_count),
                            counts_, carried_, values);
  return values;
}

}  // namespace warpglass::microlensing
