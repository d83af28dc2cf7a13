// Threads and vector units: how the CPU runs a kernel.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

#include "compute/core/geometry.h"

namespace warpglass::cpu {

bool has_avx2();
int thread_count();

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
[[gnu::flatten]] void run_with_baseline(const Work& work) {
  work();
}

/// Runs `work` with the widest vectors that this processor has.
template <class Work>
void vectorised(const Work& work) {
  has_avx2() ? run_with_avx2(work) : run_with_baseline(work);
}

/// Calls body(x, y) for every item: rows go to threads, and neighbours along x to vector lanes.
template <class Body>
void for_each_item(Size items, const Body& body) {
  constexpr std::size_t items_per_task = 2048;
  parallel_for(items.y, std::max<std::size_t>(1, items_per_task / items.x),
               [&](std::size_t begin, std::size_t end) {
                 vectorised([&] {
                   // Local copies: the compiler can see that no store changes them.
                   const Body kernel = body;
                   const int columns = items.x;
                   const auto end_row = static_cast<int>(end);
                   for (auto y = static_cast<int>(begin); y < end_row; ++y) {
#ifndef __clang__
#pragma GCC ivdep
#endif
                     for (int x = 0; x < columns; ++x) kernel(x, y);
                   }
                 });
               });
}

}  // namespace warpglass::cpu
