// The CPU as a Device: its memory is the host's, and all its work is done by the time a call returns.
#include "compute/device/cpu/cpu_device.h"

#include <cmath>
#include <cstring>
#include <fstream>
#include <limits>
#include <new>
#include <numeric>

#include "compute/base/format.h"
#include "compute/base/text.h"
#include "compute/device/buffer.h"
#include "compute/device/cpu/loops.h"
#include "compute/device/event.h"

namespace warpglass {
namespace {

constexpr std::align_val_t cache_line{64};
constexpr float infinite = std::numeric_limits<float>::infinity();

std::string processor_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name")) return std::string(trimmed(line.substr(line.find(':') + 1)));
  }
  return "CPU";
}

/// Returns reduce(begin, end) for each chunk. The chunks are fixed, so the thread count cannot change a sum.
template <class Reduce>
auto reduce_chunks(std::size_t count, const Reduce& reduce) {
  constexpr std::size_t chunk = 1 << 15;
  std::vector<decltype(reduce(0, 0))> results((count + chunk - 1) / chunk);
  cpu::parallel_for(results.size(), 2, [&](std::size_t begin, std::size_t end) {
    cpu::vectorised([&] {
      for (std::size_t i = begin; i < end; ++i)
        results[i] = reduce(i * chunk, std::min(count, (i + 1) * chunk));
    });
  });
  return results;
}

/// The CPU finishes each launch before it returns, so an event happens as it is recorded.
class CpuEvent final : public NativeEvent {
 public:
  void record(Queue /*queue*/) override { time_ = std::chrono::steady_clock::now(); }
  [[nodiscard]] bool has_happened() const override { return true; }
  void wait() const override {}
  void make_wait(Queue /*queue*/) const override {}
  [[nodiscard]] std::chrono::duration<double> time_since(const NativeEvent& earlier) const override {
    return time_ - dynamic_cast<const CpuEvent&>(earlier).time_;
  }

 private:
  std::chrono::steady_clock::time_point time_;
};

class CpuDevice final : public Device {
 public:
  using Device::Device;

  [[nodiscard]] std::size_t free_bytes() const override { return free_host_bytes(); }

  void* allocate(std::size_t bytes) override { return ::operator new(bytes, cache_line); }
  void release(void* memory, std::size_t /*bytes*/) noexcept override {
    ::operator delete(memory, cache_line);
  }
  void zero(void* memory, std::size_t bytes) override { std::fill_n(static_cast<char*>(memory), bytes, 0); }

  void copy(void* to, const void* from, std::size_t bytes) override {
    cpu::parallel_for(bytes, 1 << 20, [&](std::size_t begin, std::size_t end) {
      std::memcpy(static_cast<char*>(to) + begin, static_cast<const char*>(from) + begin, end - begin);
    });
  }
  void upload(void* memory, std::size_t offset, Bytes from, Queue /*queue*/) override {
    std::memcpy(static_cast<char*>(memory) + offset, from.data(), from.size());
  }
  void download(const void* memory, std::size_t offset, std::span<std::byte> to, Queue /*queue*/) override {
    std::memcpy(to.data(), static_cast<const char*>(memory) + offset, to.size());
  }

  void finish() override {}

  std::unique_ptr<NativeEvent> make_event() override { return std::make_unique<CpuEvent>(); }

  double sum(const Buffer<float>& values) override {
    const auto sums =
        reduce_chunks(values.size(), [data = values.data()](std::size_t begin, std::size_t end) {
          return std::reduce(data + begin, data + end, 0.0, [](double a, double b) { return a + b; });
        });
    return std::accumulate(sums.begin(), sums.end(), 0.0);
  }

  Interval range(const Buffer<float>& values, const Buffer<float>* mask) override {
    const float* data = values.data();
    const float* mask_values = mask != nullptr ? mask->data() : data;
    const float threshold = mask != nullptr ? 0 : -infinite;
    Interval whole{infinite, -infinite};
    for (const Interval& part : reduce_chunks(values.size(), [=](std::size_t begin, std::size_t end) {
           float low = infinite;
           float high = -infinite;
#pragma omp simd reduction(min : low) reduction(max : high)
           for (std::size_t i = begin; i < end; ++i) {
             const float value = data[i];
             const bool counts = mask_values[i] > threshold && std::abs(value) < infinite;
             low = std::min(low, counts ? value : infinite);
             high = std::max(high, counts ? value : -infinite);
           }
           return Interval{low, high};
         })) {
      whole = {std::min(whole.low, part.low), std::max(whole.high, part.high)};
    }
    return whole.low <= whole.high ? whole : Interval{};
  }

  std::shared_ptr<Program> compile(const std::string& /*source*/) override { return nullptr; }
};

}  // namespace

DeviceInfo cpu_info() {
  static const std::string model = processor_name();
  const int threads = cpu::thread_count();
  return {.name = formatted("{} ({} thread{}{})", model, threads, threads == 1 ? "" : "s",
                            cpu::vectors() == cpu::Vectors::avx2 ? ", AVX2" : "")};
}

std::shared_ptr<Device> open_cpu_device(const DeviceInfo& info) { return std::make_shared<CpuDevice>(info); }

}  // namespace warpglass
