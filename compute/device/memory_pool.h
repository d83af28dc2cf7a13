// MemoryPool: keeps freed device memory for reuse.
#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <mutex>

namespace warpglass {

/// Freeing a GPU's memory waits for the whole GPU, which would stall the window whenever it let go of a
/// snapshot. So released memory is kept for the next allocation of the same size. Any thread may call this.
class MemoryPool {
 public:
  static constexpr std::size_t usual_capacity = 24;

  explicit MemoryPool(std::function<void(void*)> free) : free_(std::move(free)) {}
  MemoryPool(const MemoryPool&) = delete;
  MemoryPool& operator=(const MemoryPool&) = delete;
  ~MemoryPool() { trim(0); }

  void keep(void* memory, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    spares_.push_back({memory, bytes});
  }

  /// Returns null if the pool has no allocation of that size.
  void* take(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    const auto spare = std::ranges::find(spares_, bytes, &Allocation::bytes);
    if (spare == spares_.end()) return nullptr;
    void* memory = spare->memory;
    spares_.erase(spare);
    return memory;
  }

  /// Frees all but the newest `count`.
  void trim(std::size_t count) {
    std::deque<Allocation> oldest;
    {
      const std::scoped_lock lock(mutex_);
      for (; spares_.size() > count; spares_.pop_front()) oldest.push_back(spares_.front());
    }
    for (const Allocation& spare : oldest) free_(spare.memory);
  }

  [[nodiscard]] std::size_t bytes() const {
    const std::scoped_lock lock(mutex_);
    std::size_t total = 0;
    for (const Allocation& spare : spares_) total += spare.bytes;
    return total;
  }

 private:
  struct Allocation {
    void* memory;
    std::size_t bytes;
  };

  std::function<void(void*)> free_;
  mutable std::mutex mutex_;
  std::deque<Allocation> spares_;
};

}  // namespace warpglass
