#include "compute/device/cpu/loops.h"

#include <pmmintrin.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <memory>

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

class Threads {
 public:
  explicit Threads(int count) : limit_(tbb::global_control::max_allowed_parallelism, count), arena_(count) {}
  tbb::task_arena& arena() { return arena_; }

 private:
  tbb::global_control limit_;  ///< Or TBB would start no more threads than there are cores.
  tbb::task_arena arena_;
};

std::unique_ptr<Threads>& threads() {
#ifdef __SANITIZE_THREAD__
  // TBB is not built with the sanitizer, which would take its hand-overs for races.
  static auto present = std::make_unique<Threads>(1);
#else
  static auto present = std::make_unique<Threads>(tbb::info::default_concurrency());
#endif
  return present;
}

Vectors widest_vectors() {
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? Vectors::avx2 : Vectors::sse2;
}

Vectors chosen_vectors = widest_vectors();

}  // namespace

int thread_count() { return threads()->arena().max_concurrency(); }
void set_thread_count(int count) { threads() = std::make_unique<Threads>(count); }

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
  threads()->arena().execute([&] { tbb::parallel_for(all, task); });
}

}  // namespace warpglass::cpu
