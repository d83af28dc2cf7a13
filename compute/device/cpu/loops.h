// Threads and vector units: how the CPU runs a kernel.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "compute/base/geometry.h"

namespace warpglass::cpu {

enum class Vectors : std::uint8_t { none, sse2, avx2 };

/// These settings apply to the whole process, and none of them changes a result. By default, kernels use
/// every core and the widest vectors that the processor has. Change them only while no kernel runs.
int thread_count();
void set_thread_count(int count);
Vectors vectors();
void set_vectors(Vectors wanted);

/// Calls work(begin, end) for pieces of [0, count), on all threads. A piece of `grain` or less is not split.
/// Meanwhile denormal numbers are flushed to zero, as on the GPU, since they would halve the speed.
void parallel_for(std::size_t count, std::size_t grain,
                  const std::function<void(std::size_t, std::size_t)>& work);

/// A part of the CPU's threads, for a job that must leave the rest to others.
class ThreadSubset {
 public:
  explicit ThreadSubset(int count);

  /// Calls `work`, whose parallel loops then use no more than that many threads.
  void run(const std::function<void()>& work) const;

 private:
  struct Arena;
  std::shared_ptr<Arena> arena_;
};

// `flatten` inlines all that the work calls, so the whole of it is compiled once for each instruction set.
template <class Work>
[[gnu::target("avx2,fma"), gnu::flatten]] void run_with_avx2(const Work& work) {
  work();
}
template <class Work>
[[gnu::flatten]] void run_with_sse2(const Work& work) {
  work();
}
/// This one exists only to measure what the vectors are worth.
template <class Work>
#ifndef __clang__
[[gnu::optimize("no-tree-vectorize", "no-tree-loop-vectorize", "no-tree-slp-vectorize")]]
#endif
[[gnu::flatten]] void run_scalar(const Work& work) {
  work();
}

template <class Work>
void vectorised(const Work& work) {
  switch (vectors()) {
    case Vectors::none: return run_scalar(work);
    case Vectors::sse2: return run_with_sse2(work);
    case Vectors::avx2: return run_with_avx2(work);
  }
}

/// Calls body(x) from `begin` to `end`, with a promise to the compiler that no call depends on another's
/// stores.
template <class Body>
void for_each_lane(int begin, int end, const Body& body) {
#if !defined(__clang__) && !defined(__CUDACC__)
#pragma GCC ivdep
#pragma GCC unroll 1  // Otherwise a short loop is unrolled before it can be vectorised.
#endif
  for (int x = begin; x < end; ++x) body(x);
}

/// The part of a launch's grid that one task runs.
struct Tile {
  int first_x, end_x;
  int first_y, end_y;
};

/// Cuts a grid into tiles, and shares them among the CPU's threads. A 2D grid is cut between rows. A single
/// row is cut along x, into pieces that take long enough to be worth a task. `seconds_per_thread` tells how
/// long that is: it is what the kernel's last such launch measured, or 0 before the first.
void for_each_tile(Size threads, std::atomic<float>& seconds_per_thread,
                   const std::function<void(Tile)>& work);

/// Calls body(x, y) for every thread of a grid. Tiles go to the CPU's threads, and neighbours along x go to
/// vector lanes.
template <class Body>
void for_each_thread(Size threads, const Body& body) {
  static std::atomic<float> seconds_per_thread = 0;  // There is one of these for each kernel.
  for_each_tile(threads, seconds_per_thread, [&body](Tile tile) {
    vectorised([&] {
      // With local copies, the compiler can see that no store changes them.
      const Body kernel = body;
      const auto [first_x, end_x, first_y, end_y] = tile;
      if (first_x < 0) __builtin_unreachable();  // Knowing this simplifies the kernel's index arithmetic.
      for (int y = first_y; y < end_y; ++y) for_each_lane(first_x, end_x, [&](int x) { kernel(x, y); });
    });
  });
}

}  // namespace warpglass::cpu
