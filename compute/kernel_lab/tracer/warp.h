// Warp: 32 threads' registers and local memory, and the stack of masks that says which of them run next.
#pragma once

#include "compute/kernel_lab/ptx/module.h"
#include "compute/kernel_lab/tracer/launch.h"

namespace warpglass::kernel_lab {

/// Lanes that are at one instruction. Where a branch has split them, the path that waits at the rejoin has
/// all their lanes, and lies below the paths that lead there.
struct Path {
  int pc = 0;
  Mask mask = 0;
  int rejoin = -1;
  int frame = 0;            ///< Where its function's registers begin.
  int local_end = 0;        ///< Where its function's local memory ends.
  bool is_waiting = false;  ///< It is at a barrier, or at a shuffle for which other lanes have yet to come.
  bool operator==(const Path&) const = default;
};

/// A state of a warp at a backward branch. If the warp comes to it again, it is going round in a circle.
struct LoopWatch {
  std::uint64_t next_save = 0;  ///< By the warp's count of instructions. It doubles, as in Brent's method.
  int pc = -1;
  std::vector<Path> paths;
  std::vector<Lanes> registers;
  std::uint64_t memory_version = 0;
  // What the warp has done since.
  bool has_polled = false;  ///< It has loaded something that a branch depends on.
  bool has_polled_global = false;
  bool has_stored = false;
  bool has_waited = false;
  bool is_circling = false;
};

struct Warp {
  int index = 0;
  Mask live = 0;
  std::vector<Path> paths;
  std::vector<Lanes> registers;
  std::array<ByteVector, lane_count> local;
  std::array<std::vector<bool>, lane_count> is_local_written;
  /// For each lane, the line of its latest store that comes after all the kernel's barriers; or 0.
  std::array<int, lane_count> last_store_lines{};
  std::uint64_t instructions = 0;
  LoopWatch watch;

  /// The topmost path that can run, or null. If those that wait hold others back at a rejoin, the others go
  /// on alone, as they can on any GPU since Volta.
  Path* next_path();
  /// Splits `path`, which is at a branch, and so invalidates it.
  void diverge(Path& path, const Instruction& branch, Mask taken);
  /// Removes lanes from the paths of that frame and deeper ones. From frame 0, that ends their threads.
  void remove_lanes(Mask lanes, int frame);
  /// Makes room for a call of `function` by those lanes, and adds its path.
  void enter(const Function& function, Mask lanes, int frame, int local_start);
  /// Joins paths that have been let go at the same instruction.
  void merge_paths();
  /// The lanes that are at this path's instruction, and not on a path above it.
  [[nodiscard]] Mask own_lanes(const Path& path) const;
};

}  // namespace warpglass::kernel_lab
