#include "compute/device/cpu/loops.h"

#include <pmmintrin.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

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

}  // namespace

bool has_avx2() {
  static const bool present = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  return present;
}

int thread_count() { return tbb::this_task_arena::max_concurrency(); }

void parallel_for(std::size_t count, std::size_t grain,
                  const std::function<void(std::size_t, std::size_t)>& work) {
  const auto task = [&work](const tbb::blocked_range<std::size_t>& range) {
    const FlushDenormals flush;
    work(range.begin(), range.end());
  };
  const tbb::blocked_range<std::size_t> all(0, count, grain);
  all.is_divisible() ? tbb::parallel_for(all, task) : task(all);
}

}  // namespace warpglass::cpu
