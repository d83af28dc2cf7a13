// A record of launches as they were really made, for showing the machine at work.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compute/base/geometry.h"

namespace warpglass {

class Device;

inline constexpr int warp_size = 32;

/// Without a CUDA GPU to ask, the profiler models a small one. A wave is the blocks that it runs at once.
inline constexpr int modelled_sm_count = 8;
inline constexpr int modelled_wave = 4 * modelled_sm_count;

/// How a launch's blocks and warps cover the elements (cells, pixels or bodies) that it works on.
struct BlockLayout {
  Size elements;    ///< The number of elements along each axis.
  Size block;       ///< The elements that one block works on.
  int threads = 0;  ///< The number of threads in one block.
  int blocks = 0;
  /// The columns from one row of blocks to the next, if all were laid end to end. Usually it is the grid's
  /// width, rounded up to whole blocks.
  int band_pitch = 0;
  /// This is zero if each element has a thread. Otherwise a warp works on this many columns, one row at a
  /// time.
  int warp_columns = 0;
  int warp_rows = 1;
  // For a volume, the first row and the first block of its middle layer.
  int first_row = 0;
  int first_block = 0;
};

/// The layout of a launch that has one thread for each element.
BlockLayout plain_layout(Size threads, Size block);

/// When a block ran, counted from the start of its launch, and on which SM.
struct BlockRun {
  float start_microseconds = 0;
  float end_microseconds = 0;
  int sm = 0;
};

/// What the compiler gave a kernel, and how many of its blocks an SM can then hold.
struct KernelResources {
  int registers = 0;
  int shared_bytes = 0;
  int blocks_per_sm = 0;
  int max_warps = 0;  ///< The most warps that an SM can hold.
};

struct LaunchPlan {
  std::string_view kernel;
  BlockLayout layout;     ///< The CPU has no blocks, so it gives the layout that CUDA would use.
  std::string_view file;  ///< The kernel's source file. It may be empty for a kernel in a *_kernels.h.
};

struct Launch {
  std::string kernel;
  std::string file;
  BlockLayout layout;
  std::chrono::duration<double> time{0};
  // Only CUDA reports these.
  std::optional<KernelResources> resources;
  std::vector<BlockRun> blocks;
};

/// While a log exists, each launch by the host thread that made it is timed by itself and recorded. That is
/// slow.
class LaunchLog {
 public:
  LaunchLog();
  LaunchLog(const LaunchLog&) = delete;
  LaunchLog& operator=(const LaunchLog&) = delete;
  ~LaunchLog();

  /// The calling thread's log, or null if it has none.
  static LaunchLog* current();
  Launch& add(const LaunchPlan& plan);
  /// Adds a launch, and times `work` by the device's clock, or by the host's if `device` is null.
  void time(Device* device, const LaunchPlan& plan, const std::function<void()>& work);

  std::vector<Launch> launches;

 private:
  LaunchLog* outer_;
};

template <class Work>
void logged(Device* device, const LaunchPlan& plan, const Work& work) {
  LaunchLog* const log = LaunchLog::current();
  log != nullptr ? log->time(device, plan, work) : work();
}

/// Logs a CPU loop that resembles no CUDA kernel, and so has no layout.
template <class Work>
void logged_loop(std::string_view function, std::string_view file, const Work& work) {
  logged(nullptr, {function, {}, file}, work);
}

/// While one of these exists, the per-element kernels that its host thread launches run in blocks of that
/// shape. No result depends on the shape.
class BlockShape {
 public:
  explicit BlockShape(std::optional<Size> threads);
  BlockShape(const BlockShape&) = delete;
  BlockShape& operator=(const BlockShape&) = delete;
  ~BlockShape();

  /// The requested shape, if there is one. A 1D grid gets blocks with as many threads, but in one row.
  static std::optional<Size> requested_for(Size threads);
  /// The requested shape, or else the usual one on CUDA, in which a warp lies along x so that its loads
  /// coalesce.
  static Size for_grid(Size threads);

 private:
  std::optional<Size> outer_;
};

}  // namespace warpglass
