// Threads and vector units: how the CPU runs a kernel.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>

#include "compute/base/geometry.h"

namespace warpglass::cpu {

enum class Vectors : std::uint8_t { none, sse2, avx2 };

/// How kernels run, in the whole process. None of it changes a result. By default they use every core, and
/// the widest vectors that the processor has. Set these only while no kernel runs.
int thread_count();
void set_thread_count(int count);
Vectors vectors();
void set_vectors(Vectors wanted);

/// Shares [0, count) among the threads, in pieces of about `grain` or more. Denormal numbers are
/// flushed to zero meanwhile, as on the GPU: they would halve the speed.
void parallel_for(std::size_t count, std::size_t grain,
                  const std::function<void(std::size_t, std::size_t)>& work);

// `flatten` inlines all that the work calls, so the whole of it is compiled once for each instruction set.
template <class Work>
[[gnu::target("avx2,fma"), gnu::flatten]] void run_with_avx2(const Work& work) {
  work();
}
template <class Work>
[[gnu::flatten]] void run_with_sse2(const Work& work) {
  work();
}
/// Only to measure what the vectors are worth.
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
#pragma GCC unroll 1  // Or a short loop is unrolled before it can be vectorised.
#endif
  for (int x = begin; x < end; ++x) body(x);
}

/// Calls body(x, y) for every item: rows go to threads, and neighbours along x to vector lanes.
template <class Body>
void for_each_thread(Size items, const Body& body) {
  constexpr std::size_t items_per_task = 2048;
  parallel_for(items.y, std::max<std::size_t>(1, items_per_task / items.x),
               [&](std::size_t begin, std::size_t end) {
                 vectorised([&] {
                   // Local copies: the compiler can see that no store changes them.
                   const Body kernel = body;
                   const int columns = items.x;
                   const auto end_row = static_cast<int>(end);
                   for (auto y = static_cast<int>(begin); y < end_row; ++y)
                     for_each_lane(0, columns, [&](int x) { kernel(x, y); });
                 });
               });
}

}  // namespace warpglass::cpu
