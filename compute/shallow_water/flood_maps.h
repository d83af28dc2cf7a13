#pragma once

#include "compute/core/simulation.h"
#include "compute/shallow_water/basin.h"
#include "compute/shallow_water/flood_kernels.h"

namespace warpglass {

/// Each cell's greatest depth, and the time at which it first rose by a set amount.
class FloodMaps {
 public:
  FloodMaps(Device& device, const Basin& basin, Grid grid, double arrival_rise);

  void queue_record(const Buffer<Clock>& clock, const Buffer<float>& state);
  void fill(bool of_arrival, double time, const Buffer<float>& state, Buffer<float>& values) const;

  [[nodiscard]] Checkpoint save() const;
  void restore(const Checkpoint& checkpoint);

 private:
  Grid grid_;
  Buffer<float> deepest_;
  Buffer<float> arrivals_;
};

}  // namespace warpglass
