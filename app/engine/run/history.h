// The record of what was done to a run, from which a take can do the same again.
#pragma once

#include <optional>

#include "compute/core/simulation.h"

namespace warpglass {

/// Something done to a run between two of its steps: a change of live parameters, or a use of a tool.
struct RunEdit {
  double position = 0;
  Values changes;  ///< The new values, by scene key.
  std::optional<ToolUse> use;
};

struct History {
  explicit History(Setup setup);

  int run;      ///< No two runs have the same number. A run that is rewound gets a new one.
  Setup first;  ///< The set-up that the run started with.
  std::vector<RunEdit> edits;
};

}  // namespace warpglass
