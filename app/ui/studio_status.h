#pragma once

#include <optional>

#include "compute/core/simulation.h"

namespace warpglass {

/// What the panels show of recordings and renders.
struct StudioStatus {
  struct Job {
    std::string name;
    double fraction_done = 0;
    Seconds time_left{0};
    bool cancelled = false;
  };

  std::optional<Seconds> recorded;  ///< So far, while a recording is on.
  bool saving = false;
  std::optional<Job> job;
};

}  // namespace warpglass
