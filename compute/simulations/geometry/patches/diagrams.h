// The diagrams: the verdict with the pairs of each level, the (u, v) domains, and the talk's table.
#pragma once

#include "compute/simulations/geometry/patches/answer.h"
#include "compute/simulations/geometry/patches/talk_timer.h"

namespace warpglass::patches {

inline const Quantity levels_plot{"levels", "Verdict and levels"};
inline const Quantity domains_plot{"domains", "The (u, v) domains"};
inline const Quantity talk_plot{"talk", "The talk's table"};

/// A click on a level holds the picture at it. If `is_held`, a click on the shown level lets it go.
Diagram levels_diagram(std::shared_ptr<const Answer> answer, int shown_level, bool is_held);
Diagram domains_diagram(std::shared_ptr<const Answer> answer, int level, std::vector<unsigned> cells);

Diagram talk_diagram(const TalkTimes& times, const DeviceInfo& device);
Table talk_table(const TalkTimes& times);
/// A sentence that says that there is no GPU to time. It is empty if there is one.
std::string missing_gpu_note(const DeviceInfo& device);

}  // namespace warpglass::patches
