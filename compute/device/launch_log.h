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

/// Where no CUDA GPU says otherwise, blocks are laid out for a small one that runs this many at once.
inline constexpr int modelled_sm_count = 8;
inline constexpr int modelled_wave = 4 * modelled_sm_count;

/// How a launch's blocks and warps lie on its items.
struct BlockLayout {
  Size items;
  Size block;  ///< The items that one block owns.
  int threads = 0;
  int blocks = 0;
  /// Blocks are numbered along bands of rows that lie end to end, this many columns apart.
  int band_pitch = 0;
  /// Zero if each item has a thread. Otherwise a warp owns this many columns, and takes one row at a time.
  int warp_columns = 0;
  int warp_rows = 1;
  // Of a volume: where its middle layer begins.
  int first_row = 0;
  int first_block = 0;
};

/// A thread for each item.
BlockLayout plain_layout(Size items, Size block);

/// When and where a block ran, from the start of its launch.
struct BlockRun {
  float start_microseconds = 0;
  float end_microseconds = 0;
  int multiprocessor = 0;
};

/// What the compiler gave a kernel, and how many of its blocks a multiprocessor can then hold.
struct KernelResources {
  int registers = 0;
  int shared_bytes = 0;
  int blocks_per_sm = 0;
  int max_warps = 0;  ///< On a multiprocessor.
};

struct LaunchPlan {
  std::string_view kernel;
  BlockLayout layout;     ///< On the CPU, which has no blocks, that of the same kernel on CUDA.
  std::string_view file;  ///< Empty for whichever *_kernels.h defines it.
};

struct Launch {
  std::string kernel;
  std::string file;
  BlockLayout layout;
  std::chrono::duration<double> time{0};
  // Only CUDA tells these.
  std::optional<KernelResources> resources;
  std::vector<BlockRun> blocks;
};

/// While one lives, each launch by its thread is timed by itself and noted down. That is slow.
class LaunchLog {
 public:
  LaunchLog();
  LaunchLog(const LaunchLog&) = delete;
  LaunchLog& operator=(const LaunchLog&) = delete;
  ~LaunchLog();

  /// Null unless this thread has one.
  static LaunchLog* current();
  Launch& add(const LaunchPlan& plan);
  /// Times `work` by the device's clock; with no device, by the host's.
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

/// For a CPU's loop that no CUDA kernel resembles.
template <class Work>
void logged_loop(std::string_view function, std::string_view file, const Work& work) {
  logged(nullptr, {function, {}, file}, work);
}

/// While one lives, its thread's portable kernels run in blocks of that shape. No result depends on it.
class BlockShape {
 public:
  explicit BlockShape(std::optional<Size> threads);
  BlockShape(const BlockShape&) = delete;
  BlockShape& operator=(const BlockShape&) = delete;
  ~BlockShape();

  /// The shape asked for, if any. A single row of items gets as many threads, in a row.
  static std::optional<Size> wanted_for(Size items);
  /// That, or else the usual one on CUDA: a warp lies along x, so that its loads coalesce.
  static Size for_items(Size items);

 private:
  std::optional<Size> outer_;
};

}  // namespace warpglass
