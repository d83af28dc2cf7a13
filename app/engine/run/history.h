#pragma once

#include <optional>

#include "compute/core/simulation.h"

namespace warpglass {

/// Something done to a run between two of its steps.
struct Act {
  double position = 0;
  Values changes;  ///< Of live parameters.
  std::optional<ToolUse> use;
};

/// All that has shaped one run.
struct History {
  explicit History(Setup setup);

  int run;  ///< No two runs have the same number.
  Setup first;
  std::vector<Act> acts;
};

}  // namespace warpglass
