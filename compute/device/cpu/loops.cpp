// The thread pool, which is TBB's, and how a launch is cut into tasks for it.
#include "compute/device/cpu/loops.h"

#include <pmmintrin.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <chrono>
#include <climits>
#include <memory>

#include "compute/base/cgroup.h"

namespace warpglass::cpu {
namespace {

class FlushDenormals {
 public:
  FlushDenormals() { _mm_setcsr(saved_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
  ~FlushDenormals() { _mm_setcsr(saved_); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

 private:
  unsigned saved_ = _mm_getcsr();
};

class ThreadPool {
 public:
  explicit ThreadPool(int count)
      : limit_(tbb::global_control::max_allowed_parallelism, count), arena_(count) {}
  tbb::task_arena& arena() { return arena_; }

 private:
  tbb::global_control limit_;  ///< Without it, TBB would start no more threads than there are cores.
  tbb::task_arena arena_;
};

std::unique_ptr<ThreadPool>& thread_pool() {
#ifdef __SANITIZE_THREAD__
  // TBB is not built with the sanitizer, which would take its hand-overs for races.
  static auto pool = std::make_unique<ThreadPool>(1);
#else
  // TBB heeds the process's affinity, but not a quota on a cgroup above its own.
  static auto pool = std::make_unique<ThreadPool>(
      std::min(tbb::info::default_concurrency(), Cgroups::of_this_process().max_cores().value_or(INT_MAX)));
#endif
  return pool;
}

/// Null unless the calling thread is inside ThreadSubset::run.
thread_local tbb::task_arena* subset_in_use = nullptr;

Vectors widest_vectors() {
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? Vectors::avx2 : Vectors::sse2;
}

Vectors chosen_vectors = widest_vectors();

/// Runs a grid of one row. Its threads may take a nanosecond each or a second each, and only a clock can
/// tell.
void split_row(int columns, std::atomic<float>& seconds_per_thread, const std::function<void(Tile)>& work) {
  // Handing a task to another core takes a few microseconds.
  constexpr float min_task_seconds = 20e-6F;
  // This bounds the harm when the last launch was much lighter than this one.
  constexpr float max_grain = 16384;
  const float estimate = seconds_per_thread.load(std::memory_order_relaxed);
  const float grain = estimate > 0 ? std::clamp(min_task_seconds / estimate, 1.0F, max_grain) : 1;
  // Cuts fall between whole vectors and cache lines, unless that would leave cores idle.
  constexpr int floats_per_cache_line = 16;
  const std::size_t step = columns >= 4 * floats_per_cache_line * thread_count() ? floats_per_cache_line : 1;
  const auto x_at = [&](std::size_t cut) {
    return static_cast<int>(std::min<std::size_t>(cut * step, columns));
  };

  std::atomic<std::chrono::nanoseconds::rep> nanoseconds = 0;
  const auto run_piece = [&](std::size_t begin, std::size_t end) {
    const auto start = std::chrono::steady_clock::now();
    work({x_at(begin), x_at(end), 0, 1});
    nanoseconds += std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count();
  };
  parallel_for((columns + step - 1) / step, std::max<std::size_t>(1, static_cast<std::size_t>(grain) / step),
               std::cref(run_piece));
  seconds_per_thread.store(1e-9F * static_cast<float>(nanoseconds + 1) / static_cast<float>(columns),
                           std::memory_order_relaxed);
}

}  // namespace

int thread_count() { return thread_pool()->arena().max_concurrency(); }
void set_thread_count(int count) { thread_pool() = std::make_unique<ThreadPool>(count); }

Vectors vectors() { return chosen_vectors; }
void set_vectors(Vectors wanted) { chosen_vectors = std::min(wanted, widest_vectors()); }

void parallel_for(std::size_t count, std::size_t grain,
                  const std::function<void(std::size_t, std::size_t)>& work) {
  const auto task = [&work](const tbb::blocked_range<std::size_t>& range) {
    const FlushDenormals flush;
    work(range.begin(), range.end());
  };
  const tbb::blocked_range<std::size_t> all(0, count, grain);
  if (!all.is_divisible() || thread_count() == 1) return task(all);
  (subset_in_use != nullptr ? *subset_in_use : thread_pool()->arena()).execute([&] {
    tbb::parallel_for(all, task);
  });
}

struct ThreadSubset::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

ThreadSubset::ThreadSubset(int count)
    : arena_(std::make_shared<Arena>(std::clamp(count, 1, thread_count()))) {}

void ThreadSubset::run(const std::function<void()>& work) const {
  const auto restore = [outer = subset_in_use](tbb::task_arena* /*own*/) { subset_in_use = outer; };
  subset_in_use = arena_.get();
  const std::unique_ptr<tbb::task_arena, decltype(restore)> scope(subset_in_use, restore);
  work();
}

void for_each_tile(Size threads, std::atomic<float>& seconds_per_thread,
                   const std::function<void(Tile)>& work) {
  if (threads.count() == 0) return;
  if (threads.y == 1 && threads.x > 1) return split_row(threads.x, seconds_per_thread, work);
  constexpr std::size_t threads_per_task = 2048;
  parallel_for(threads.y, std::max<std::size_t>(1, threads_per_task / threads.x),
               [&](std::size_t begin, std::size_t end) {
                 work({0, threads.x, static_cast<int>(begin), static_cast<int>(end)});
               });
}

}  // namespace warpglass::cpu
