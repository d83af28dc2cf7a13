// An instrumented launch: each block writes down where it ran, and when. NVRTC reads this file too.
#pragma once

struct BlockStamp {
  unsigned long long start_nanoseconds;
  unsigned long long end_nanoseconds;
  unsigned sm;
};

#if defined(__CUDACC__) || defined(__CUDACC_RTC__)
/// A kernel declares one of these first. With a null pointer, which is the usual case, it does nothing.
class Stamper {
 public:
  __device__ explicit Stamper(BlockStamp* stamps) : stamps_(stamps) {
    if (stamps_ == nullptr || thread() != 0) return;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(own().sm));
    own().start_nanoseconds = now();
  }

  /// A block ends with its last warp.
  __device__ ~Stamper() {
    if (stamps_ != nullptr && thread() % 32 == 0) atomicMax(&own().end_nanoseconds, now());
  }

 private:
  static __device__ unsigned thread() { return threadIdx.y * blockDim.x + threadIdx.x; }
  static __device__ unsigned long long now() {
    unsigned long long nanoseconds = 0;  // NOLINT(misc-const-correctness): the next line writes it.
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
    return nanoseconds;
  }
  [[nodiscard]] __device__ BlockStamp& own() const { return stamps_[blockIdx.y * gridDim.x + blockIdx.x]; }

  BlockStamp* stamps_;
};
#endif
