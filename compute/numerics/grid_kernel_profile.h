#pragma once

#include "compute/base/value.h"
#include "compute/core/kernel_profile.h"

namespace warpglass {

/// What one stage costs for one cell. The operations are those of the tuned kernel, by reconstruction.
struct StageCost {
  double bytes_read = 0;
  double bytes_written = 0;
  double second_order = 0;
  double cweno = 0;
  double weno5 = 0;
};

inline KernelProfile grid_kernel_profile(const Values& values, StageCost cost) {
  const Value& scheme = values.at("scheme");
  const bool is_weno = scheme == "cweno" || scheme == "weno5";
  const double stages = is_weno ? 3 : (scheme == "minmod" ? 2 : 1);
  const double operations = is_weno ? (scheme == "cweno" ? cost.cweno : cost.weno5) : cost.second_order;
  // Each stage but the first also reads the state that the step began with.
  return {.kernel_key = "kernels",
          .bytes = stages * (cost.bytes_read + cost.bytes_written) + (stages - 1) * cost.bytes_written,
          .operations = stages * operations,
          .halo = is_weno ? 3 : 2};
}

}  // namespace warpglass
