// Keeps a warp's stack of paths through branches, calls, waits and exits.
#include "compute/kernel_lab/tracer/warp.h"

#include <algorithm>
#include <ranges>

namespace warpglass::kernel_lab {

Mask Warp::own_lanes(const Path& path) const {
  Mask own = path.mask;
  for (const Path* above = &path + 1; above != paths.data() + paths.size(); ++above) own &= ~above->mask;
  return own;
}

Path* Warp::next_path() {
  Mask above = 0;
  Path* held = nullptr;
  for (Path& path : paths | std::views::reverse) {
    if (!path.is_waiting && (path.mask & above) == 0) return &path;
    if (!path.is_waiting && (path.mask & ~above) != 0 && held == nullptr) held = &path;
    above |= path.mask;
  }
  if (held == nullptr) return nullptr;
  Path ahead = *held;
  ahead.mask = own_lanes(*held);
  held->mask &= ~ahead.mask;
  return &paths.emplace_back(ahead);
}

void Warp::diverge(Path& path, const Instruction& branch, Mask taken) {
  const Path whole = path;
  // If a path already waits at this rejoin, as it does on each further turn of a loop, no other is needed.
  if (path.rejoin == branch.rejoin) {
    paths.erase(paths.begin() + (&path - paths.data()));
  } else {
    path.pc = branch.rejoin;
  }
  for (const auto& [pc, mask] :
       {std::pair(branch.target, taken), std::pair(whole.pc + 1, whole.mask & ~taken)}) {
    if (pc != branch.rejoin) paths.push_back({pc, mask, branch.rejoin, whole.frame, whole.local_end});
  }
}

void Warp::remove_lanes(Mask lanes, int frame) {
  if (frame == 0) live &= ~lanes;
  for (Path& path : paths) path.mask &= path.frame >= frame ? ~lanes : all_lanes;
  std::erase_if(paths, [](const Path& path) { return path.mask == 0; });
}

void Warp::enter(const Function& function, Mask lanes, int frame, int local_start) {
  const int local_end = local_start + function.local_bytes;
  registers.resize(std::max<std::size_t>(registers.size(), frame + function.registers));
  for_each_lane(lanes, [&](int lane) {
    registers[frame + frame_address][lane] = local_start;
    if (function.local_bytes == 0) return;
    local[lane].resize(std::max<std::size_t>(local[lane].size(), local_end));
    is_local_written[lane].resize(local_start);
    is_local_written[lane].resize(local_end);
  });
  paths.push_back({function.begin, lanes, -1, frame, local_end});
}

void Warp::merge_paths() {
  for (auto lower = paths.begin(); lower != paths.end(); ++lower) {
    const auto upper = std::find_if(lower + 1, paths.end(), [&](const Path& path) {
      return path ==
             Path{lower->pc, path.mask, lower->rejoin, lower->frame, lower->local_end, lower->is_waiting};
    });
    if (upper != paths.end() && own_lanes(*lower) == lower->mask && own_lanes(*upper) == upper->mask)
      upper->mask |= std::exchange(lower->mask, 0);
  }
  remove_lanes(0, 0);
}

}  // namespace warpglass::kernel_lab
