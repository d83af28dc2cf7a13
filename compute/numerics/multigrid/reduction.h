// Reduction: the buffers and launches of a sum or a maximum that the host never waits for.
#pragma once

#include <vector>

#include "compute/device/launch.h"
#include "compute/numerics/multigrid/reduction_kernels.h"

namespace warpglass {

/// One kernel fills terms(), queue() folds them, and another kernel calls total_of() on result().
class Reduction {
 public:
  Reduction() = default;
  Reduction(Device& device, std::size_t terms) {
    for (auto count = static_cast<int>(terms); levels_.empty() || counts_.back() > FOLD_WIDTH;
         count = ceil_div(count, FOLD_WIDTH)) {
      counts_.push_back(count);
      levels_.emplace_back(device, std::max<int>(count, FOLD_WIDTH)).zero();
    }
  }

  [[nodiscard]] Buffer<Partial>& terms() { return levels_.front(); }
  [[nodiscard]] const Buffer<Partial>& result() const { return levels_.back(); }

  void queue() {
    for (std::size_t k = 1; k < levels_.size(); ++k) {
      launch<fold_partials>(levels_[k].device(), {counts_[k], 1}, counts_[k], counts_[k - 1], levels_[k - 1],
                            levels_[k]);
    }
  }

 private:
  std::vector<Buffer<Partial>> levels_;
  std::vector<int> counts_;
};

}  // namespace warpglass
